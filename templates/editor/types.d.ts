// What the server sends. toolkit/editor makes each of these.

type Key = (string | number)[];
type Change = { edit: string; key?: Key; index?: number; value?: unknown; [more: string]: unknown };
type Problem = { key: Key; message: string; span: number[] | null; line: number; excerpt: string };
type Breach = { message: string; lines: string[] };
type Failure = { error: string; problems: Problem[]; isClash?: boolean };
type Answer<T> = { data: T | null; failure: Failure | null; isFresh: boolean };

type Props = Record<string, unknown>;
type View = { tag: string; props: Props; children: (View | string)[] };
type Child = View | string | number | false | null | undefined | Child[];
type Typed<E = Event> = E & { target: HTMLInputElement; currentTarget: HTMLInputElement };
type FormUse = (values: Record<string, string>, form: HTMLFormElement) => unknown;

type Proposal = { words: string; notes: string[]; lines: string[] };
type Job = { title: string; task: string; done: number; proposals?: Proposal[]; message?: string };
type Live = {
  isLinked: boolean;
  isOver: boolean;
  fault: string;
  misfit: string;
  paused: { skipped: number; total: number } | null;
};
type Now = {
  npcs: number[];
  watched: number;
  corrected: number;
  doing: string | null;
  outcomes: [string, string][];
  spots: [Key, string, number | null][];
  timeline?: Timeline;
  skipped?: number;
  fault?: string;
};
type Outcomes = { games: number; pairs: (Pair & { interval: string })[] };
type Status = {
  revision: number;
  file: string;
  logs: string[];
  isLogStale: boolean;
  live: Live | null;
  canPlay: boolean;
  isEdited: boolean;
  isTyping: boolean;
  typed: number;
  isRestored: boolean;
  undo: string | null;
  redo: string | null;
  warning: string;
  onDisk: { mistake: string; isGone: boolean; lines: string[]; canMerge: boolean } | null;
  job: Job | null;
  backup?: string | null;
};
/** `base` is the text that it was typed over. */
type Draft = { text: string; base: string; label: string };
/** `typed` counts the changes to the drafts. */
type Drafted = { revision: number; typed: number; drafts: Record<string, Draft> };
type Completion = { text: string; about: string };
type Brain = Drafted & {
  text: string;
  lines: string[];
  outline: { title: string; items: { key: Key; title: string }[] }[];
  names: Completion[];
  jobs: { job: string; title: string; needsLog: boolean }[];
  targets: { to: string; title: string; isCode: boolean; hasNamespace: boolean }[];
  variants: string[];
  canTeach: boolean;
};

type Handle = {
  key?: Key;
  index: number;
  axis: "x" | "y";
  x: number;
  y: number;
  origin: number;
  per: number;
  step: number;
};
type Trace = { line: [number, number][]; handles: Handle[] };
type Chart = Trace & {
  subject: string;
  caption: string;
  low: number;
  high: number;
  bottom: number;
  top: number;
  ticks: [number, string][];
  levels: [number, string][];
  bars: [number, number, number, number][];
  regions?: string[];
};
type Numeral = {
  key?: Key;
  index: number;
  value: number;
  text: string;
  role: string;
  step: number;
  knob?: string;
  low?: number;
  high?: number;
};
type Piece = Numeral | string;
type Term = { pieces: Piece[]; words: string; isPinned: boolean; charts: Chart[] };
type Field = {
  kind: string;
  key: Key;
  label: string;
  hint: string;
  value: string | number | boolean | null;
  options: [string, unknown][];
  change: Change;
  canPromote?: boolean;
  low: number;
  high: number;
  step: number;
};
type Row = { title: string; cells: (Field | string)[]; key?: Key; count?: number; id?: number };
type FormulaBlock = {
  type: "formula";
  id: string;
  key: Key;
  title: string;
  text: string;
  count: number;
  code?: number;
  isRemovable?: boolean;
  open?: { terms: Term[]; muted: string[]; around: Piece[]; legend: string; isTest: boolean };
};
type GridBlock = {
  type: "grid";
  title: string;
  columns: string[];
  rows: Row[];
  buttons?: Field[];
  page?: number;
  pages?: number;
  perPage?: number;
};
type Block =
  | FormulaBlock
  | GridBlock
  | { type: "fields"; title: string; fields: Field[] }
  | { type: "picture"; title: string; markup: string }
  | { type: "add"; title: string; key: Key; value: unknown }
  | { type: "bands"; title: string; key: Key; chart: Chart; pieces: Piece[] }
  | { type: "empty"; title: string; words: string };
type Section = Drafted & { key: Key; title: string; about: string; blocks: Block[] };

type Pair = { label: string; before: string; after: string; trend?: number };
type Sides<T> = { player: T; before: T; after: T };
type Share = Sides<string> & { label: string; code: number; shares: Sides<number> };
type Example = Record<"output" | "was" | "now" | "player", string> & { at: number; row: number };
type Figures = {
  rows: number;
  total: number;
  headline: Pair | null;
  others: Pair[];
  outputs: { name: string; facts: Pair[]; mix: Share[] }[];
  changed: { count: number; share: string; mended: number; broken: number; examples: Example[] };
};

type Line = { code: number | null; lows: (number | null)[]; highs: number[] };
type Lane = { group: string; title: string; labels: [number, string][] } & (
  | { kind: "codes"; cells: [number[], number[], number[]] }
  | { kind: "marks" | "truth"; shares: number[] }
  | { kind: "lines"; lines: Line[]; bottom: string; top: string }
);
type Timeline = {
  start: number;
  end: number;
  total: number;
  bins: number;
  stride: number;
  lanes: Lane[];
  episodes: number[];
  ticks: [number, string][];
  overview: number[];
};
type Part = { text: string; value: number; spelt: string };
type Rated = { label: string; spelt: string; terms: Part[]; wins: boolean; note: string };
type Output = {
  name: string;
  options: string[];
  player: string;
  npc: string;
  was: string;
  saved: string | null;
  agrees: boolean;
  scores: Rated[];
  flips: string[];
  notes: string[];
  picture?: string;
};
type Moment = {
  at: number;
  row: number;
  outputs: Output[];
  sides: [string, string];
  isByScoresAlone: boolean;
  story: string[];
  inputs: { name: string; value: string; logged: string; options: string[] }[];
  workedOut: [string, string][];
};
