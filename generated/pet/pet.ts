// Pet: NPC logic exported by npcsmith. It needs only ES2020.
// To change it, edit the brain file and export again.
//
//   const npc = new Brain();
//   const actions = npc.decide(state);

export type Body = "eat" | "run" | "sit" | "sleep" | "stand";
export type Face = "calm" | "happy" | "pleading" | "scared";
export type Tail = "still" | "tucked" | "wag";
export type HungerBand = "low" | "mid" | "high";

/** What the game passes in. */
export interface State {
  command: string; // "bed", "come", "none", "sit"
  touch: string; // "none", "smack", "stroke"
  owner_near: boolean | number;
  food: boolean | number;
  hunger: number; // 0 to 100
}

/** One action for each decision. */
export interface Actions {
  body: Body;
  face: Face;
  tail: Tail;
}

const BODY_BEFORE_ANY = "(start)" as Body;
const FACE_BEFORE_ANY = "(start)" as Face;
const TAIL_BEFORE_ANY = "(start)" as Tail;
const MAX_COUNT = 999999999; // a count stops here
const SNAPSHOT_VERSION = 1; // of the layout that `snapshot` writes
const SNAPSHOT_ID = 2147868222; // a hash of the name, actions and memory
const BODY_VALUES: readonly Body[] = ["eat", "run", "sit", "sleep", "stand", BODY_BEFORE_ANY];
const FACE_VALUES: readonly Face[] = ["calm", "happy", "pleading", "scared", FACE_BEFORE_ANY];
const TAIL_VALUES: readonly Tail[] = ["still", "tucked", "wag", TAIL_BEFORE_ANY];
const COMMAND_VALUES: readonly (string | null)[] = [null, "bed", "come", "none", "sit"];
const TOUCH_VALUES: readonly (string | null)[] = [null, "none", "smack", "stroke"];
const HUNGER_BAND_VALUES: readonly HungerBand[] = ["low", "mid", "high"];

/** The game's inputs, as the logic reads them. */
export class Situation {
  readonly command: string;
  readonly touch: string;
  readonly ownerNear: boolean;
  readonly food: boolean;
  readonly hunger: number;

  constructor(state: State) {
    this.command = text(required(state.command, "command"));
    this.touch = text(required(state.touch, "touch"));
    this.ownerNear = flag(required(state.owner_near, "owner_near"));
    this.food = flag(required(state.food, "food"));
    this.hunger = finite(required(state.hunger, "hunger"), 0, 100);
  }
}

export function hungerBand(s: Situation): HungerBand {
  const value = s.hunger;
  if (value < 29.5) return "low";
  if (value < 69.5) return "mid";
  return "high";
}

/** One NPC. A pinned row comes first, then what it was taught, then the table. */
export class Brain {
  private bodyKey: number[] = Array.from({ length: 7 }, () => 0);
  private last!: Actions; // the state is the action chosen last
  private lessons: Map<string, number[]> = new Map();
  private faceKey: number[] = Array.from({ length: 7 }, () => 0);
  private tailKey: number[] = Array.from({ length: 7 }, () => 0);
  private actions: Actions = {} as Actions;

  constructor() {
    this.reset();
  }

  /** Start a new episode. Lessons are kept. */
  reset(): void {
    this.last = { body: "sleep", face: "calm", tail: "wag" };
  }

  /** Choose what to do. */
  decide(state: State): Actions {
    const s = new Situation(state);
    this.actions.body = this.recallBodyAction(s);
    this.actions.face = this.recallFaceAction(s);
    this.actions.tail = this.recallTailAction(s);
    this.last = { ...this.actions };
    return { ...this.actions };
  }

  /** Take this step as the player shows it, in place of a decision. */
  teach(state: State, actions: Actions): void {
    const s = new Situation(state);
    if (!BODY_VALUES.slice(0, 5).includes(actions.body)) {
      throw new Error("`body` has no action " + actions.body);
    }
    if (!FACE_VALUES.slice(0, 4).includes(actions.face)) {
      throw new Error("`face` has no action " + actions.face);
    }
    if (!TAIL_VALUES.slice(0, 3).includes(actions.tail)) {
      throw new Error("`tail` has no action " + actions.tail);
    }
    this.findBodyKey(s);
    countLesson(
        lessonIn(this.lessons, this.bodyKey, 6), Math.max(BODY_VALUES.indexOf(actions.body), 0)
    );
    this.findFaceKey(s);
    countLesson(
        lessonIn(this.lessons, this.faceKey, 5), Math.max(FACE_VALUES.indexOf(actions.face), 0)
    );
    this.findTailKey(s);
    countLesson(
        lessonIn(this.lessons, this.tailKey, 4), Math.max(TAIL_VALUES.indexOf(actions.tail), 0)
    );
    this.last = { body: actions.body, face: actions.face, tail: actions.tail };
  }

  /** All that the NPC remembers, for a saved game or a rollback. */
  snapshot(): number[] {
    const saved = new Array<number>(5);
    saved[0] = SNAPSHOT_VERSION;
    saved[1] = SNAPSHOT_ID;
    saved[2] = Math.max(BODY_VALUES.indexOf(this.last.body), 0);
    saved[3] = Math.max(FACE_VALUES.indexOf(this.last.face), 0);
    saved[4] = Math.max(TAIL_VALUES.indexOf(this.last.tail), 0);
    return saved;
  }

  /** Go on from a snapshot. One that is refused changes nothing. */
  resume(saved: number[]): void {
    if (saved.length !== 5 || saved[0]! !== SNAPSHOT_VERSION || saved[1]! !== SNAPSHOT_ID) {
      throw new Error("This snapshot is damaged, or from another brain or version.");
    }
    for (let i = 0; i < 5; i++) {
      if (!(Math.abs(saved[i]!) < 1e308)) { // NaN or an infinity
        throw new Error("This snapshot is damaged, or from another brain or version.");
      }
    }
    this.last.body = BODY_VALUES[Math.floor(within(saved[2]!, 0, 5))]!;
    this.last.face = FACE_VALUES[Math.floor(within(saved[3]!, 0, 4))]!;
    this.last.tail = TAIL_VALUES[Math.floor(within(saved[4]!, 0, 3))]!;
  }

  private recallBodyAction(s: Situation): Body {
    this.findBodyKey(s);
    const lead = this.lessons.get(this.bodyKey.join(" "))?.[0] ?? -1;
    if (lead >= 0) return BODY_VALUES[lead]!;
    return this.nextBodyAction(s);
  }

  private recallFaceAction(s: Situation): Face {
    this.findFaceKey(s);
    const lead = this.lessons.get(this.faceKey.join(" "))?.[0] ?? -1;
    if (lead >= 0) return FACE_VALUES[lead]!;
    return nextFaceAction(s);
  }

  private recallTailAction(s: Situation): Tail {
    this.findTailKey(s);
    const lead = this.lessons.get(this.tailKey.join(" "))?.[0] ?? -1;
    if (lead >= 0) return TAIL_VALUES[lead]!;
    return this.nextTailAction(s);
  }

  /** Which lesson this situation belongs to. */
  private findBodyKey(s: Situation): void {
    this.bodyKey = [
      0,
      Math.max(BODY_VALUES.indexOf(this.last.body), 0),
      Math.max(COMMAND_VALUES.indexOf(s.command), 0),
      Math.max(TOUCH_VALUES.indexOf(s.touch), 0),
      Number(s.ownerNear),
      Number(s.food),
      Math.max(HUNGER_BAND_VALUES.indexOf(hungerBand(s)), 0),
    ];
  }

  /** Which lesson this situation belongs to. */
  private findFaceKey(s: Situation): void {
    this.faceKey = [
      1,
      Math.max(FACE_VALUES.indexOf(this.last.face), 0),
      Math.max(COMMAND_VALUES.indexOf(s.command), 0),
      Math.max(TOUCH_VALUES.indexOf(s.touch), 0),
      Number(s.ownerNear),
      Number(s.food),
      Math.max(HUNGER_BAND_VALUES.indexOf(hungerBand(s)), 0),
    ];
  }

  /** Which lesson this situation belongs to. */
  private findTailKey(s: Situation): void {
    this.tailKey = [
      2,
      Math.max(TAIL_VALUES.indexOf(this.last.tail), 0),
      Math.max(COMMAND_VALUES.indexOf(s.command), 0),
      Math.max(TOUCH_VALUES.indexOf(s.touch), 0),
      Number(s.ownerNear),
      Number(s.food),
      Math.max(HUNGER_BAND_VALUES.indexOf(hungerBand(s)), 0),
    ];
  }

  /** The first row that matches wins. */
  private nextBodyAction(s: Situation): Body {
    const hunger = hungerBand(s);
    if (s.command === "come" && s.food && hunger === "high") return "eat"; // taught 52, 96% agreed
    if (s.command === "come" && s.food && hunger === "mid") return "eat"; // taught 70, 93% agreed
    if (this.last.body === "sit" && s.command === "none" && hunger === "low") {
      return "sit"; // taught 163, 90% agreed
    }
    if (s.command === "come") return "run"; // taught 882, 91% agreed
    if (this.last.body === "sit" && s.command === "none" && !s.food) {
      return "sit"; // taught 351, 92% agreed
    }
    if (this.last.body === "sleep" && s.touch === "none") return "sleep"; // taught 1087, 93% agreed
    if (s.command === "sit" && hunger === "low") return "sit"; // taught 282, 94% agreed
    if (s.command === "none" && hunger === "low") return "stand"; // taught 643, 92% agreed
    if (hunger === "low") return "sleep"; // taught 287, 91% agreed
    if (s.command === "none" && !s.food) return "stand"; // taught 947, 91% agreed
    if (s.command === "bed" && !s.food) return "sleep"; // taught 430, 94% agreed
    if (!s.food) return "sit"; // taught 430, 91% agreed
    return "eat";
  }

  /** The first row that matches wins. */
  private nextTailAction(s: Situation): Tail {
    if (this.last.tail === "tucked" && s.touch === "none") {
      return "tucked"; // taught 1371, 92% agreed
    }
    if (!s.ownerNear) return "still"; // taught 1987, 92% agreed
    if (s.touch === "smack") return "tucked"; // taught 592, 93% agreed
    return "wag";
  }

  /** What was taught, as text that every export of this brain can restore. */
  save(): string {
    const lines = [...this.lessons].map(([key, lesson]) => `${key} ${lesson.join(" ")}`);
    return ["npcsmith-lessons 1 57912af623ee", ...lines, "end\n"].join("\n");
  }

  /** Replaces what was taught by a save, or throws and changes nothing. */
  restore(saved: string): void {
    // For each table, how many values each of its columns has, and then its actions.
    const shapes = [
      [6, 5, 4, 2, 2, 3, 5],
      [5, 5, 4, 2, 2, 3, 4],
      [4, 5, 4, 2, 2, 3, 3],
    ];
    const words = saved.trim().split(/\s+/);
    const damaged = new Error("These saved lessons are damaged.");
    let at = 1;
    const next = (limit: number): number => {
      const word = words[at++] ?? "";
      if (/^[0-9]{1,9}$/.test(word) && Number(word) < limit) return Number(word);
      throw damaged;
    };
    if (words.length < 3 || words[0] !== "npcsmith-lessons") throw damaged;
    if (next(MAX_COUNT + 1) > 1) throw new Error("These lessons were saved by a newer version.");
    if (words[at++] !== "57912af623ee") {
      throw new Error("These lessons were saved by another brain.");
    }
    if (words[words.length - 1] !== "end") throw damaged;
    const lessons = new Map<string, number[]>();
    while (at < words.length - 1) {
      const table = next(shapes.length);
      const shape = shapes[table]!;
      const numbers = [table, ...shape.map(next)];
      const length = shape[shape.length - 1]!;
      const counts = Array.from({ length }, () => next(MAX_COUNT + 1));
      lessons.set(numbers.slice(0, -1).join(" "), [...numbers.slice(-1), ...counts]);
    }
    this.lessons = lessons;
  }
}

/** The first row that matches wins. */
function nextFaceAction(s: Situation): Face {
  const hunger = hungerBand(s);
  if (s.touch === "none" && hunger === "high") return "pleading"; // taught 982, 93% agreed
  if (s.touch === "smack") return "scared"; // taught 592, 91% agreed
  if (s.touch === "stroke") return "happy"; // taught 1196, 92% agreed
  return "calm";
}

/** The most taught action leads; of two, the later. */
function countLesson(lesson: number[], action: number): void {
  lesson[action + 1] = Math.min(lesson[action + 1]! + 1, MAX_COUNT);
  if (lesson[action + 1]! >= lesson[lesson[0]! + 1]!) lesson[0] = action;
}

/** Keeps a number in its range, whatever the game has set it to. */
function within(x: number, low: number, high: number): number {
  return x > low ? (x < high ? x : high) : low;
}

/** In plain JavaScript, a misspelt key would otherwise read as a gap. */
function required<Value>(value: Value, name: string): Value {
  if (value === undefined) throw new Error(`The state has no ${name}. Pass it, or null for a gap.`);
  return value;
}

/** A gap reads as `missing`, and an infinity as the end of the range. */
function finite(given: unknown, low: number, high: number, missing = 0): number {
  const value = Number(given ?? NaN);
  return Math.abs(value) <= 1e30 ? value : value > 0 ? high : value < 0 ? low : missing;
}

/** A gap and 0 read as false. */
function flag(value: unknown): boolean {
  if (typeof value === "string") return /^(true|yes|1|1\.0)$/i.test(value.trim());
  return Math.abs(Number(value)) > 0;
}

/** A value as a log spells it. null, undefined and NaN are gaps. */
function text(value: unknown): string {
  return Number.isNaN(value) ? "" : String(value ?? "").trim();
}

function lessonIn(lessons: Map<string, number[]>, key: number[], length: number): number[] {
  const lesson = lessons.get(key.join(" ")) ?? new Array<number>(length).fill(0);
  lessons.set(key.join(" "), lesson);
  return lesson;
}

// If you edit this file, npcsmith keeps a .bak before it replaces it. Checksum 9a2f57dd.
