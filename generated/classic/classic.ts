// Classic: NPC logic exported by npcsmith. It needs only ES2020.
// To change it, edit the brain file and export again.
//
//   const npc = new Brain();
//   const action = npc.decide(state);

export type Action = "move_forward" | "punch" | "move_backward" | "block";

/** What the game passes in. */
export interface State {
  my_x: number; // 20 to 940
  opp_x: number; // 20 to 940
  opp_stance: string; // "air", "crouch", "stand"
}

const SNAPSHOT_VERSION = 1; // of the layout that `snapshot` writes
const SNAPSHOT_ID = 4022765355; // a hash of the name, actions and memory
const ACTIONS: readonly Action[] = ["move_forward", "punch", "move_backward", "block"];

/** The game's inputs, as the logic reads them. */
export class Situation {
  readonly myX: number;
  readonly oppX: number;
  readonly oppStance: string;

  constructor(state: State) {
    this.myX = finite(required(state.my_x, "my_x"), 20, 940);
    this.oppX = finite(required(state.opp_x, "opp_x"), 20, 940);
    this.oppStance = text(required(state.opp_stance, "opp_stance"));
  }
}

export function distance(s: Situation): number {
  return Math.abs(s.myX - s.oppX);
}

export function moveForward(s: Situation): number {
  return 0.0075 * distance(s) - 0.45;
}

export function punch(s: Situation): number {
  return 0.5 * exp((distance(s) - 60) / 650) + logRise(distance(s), 60, 650);
}

export function moveBackward(s: Situation): number {
  return 0.003 * distance(s)
      - exp((distance(s) - 60) / 650)
      + 2 * logistic(distance(s), 385, 650)
      - 0.18;
}

export function block(s: Situation): number {
  return 0.25 * (
      -0.0015 * (distance(s) - 60)
      - Number(s.oppStance === "stand" || s.oppStance === "air")
      + Number(s.oppStance === "crouch")
      + 0.5
  );
}

/** One NPC. After a decision, `scores` holds every action's score. */
export class Brain {
  scores!: Record<Action, number>;

  constructor() {
    this.reset();
  }

  /** Start a new episode. */
  reset(): void {
    this.scores = {} as Record<Action, number>;
  }

  /** Choose what to do. */
  decide(state: State): Action {
    const s = new Situation(state);
    this.scores = {
      move_forward: moveForward(s),
      punch: punch(s),
      move_backward: moveBackward(s),
      block: block(s),
    };
    return best(ACTIONS, this.scores);
  }

  /** Only a header, as this NPC has no memory, for a saved game or a rollback. */
  snapshot(): number[] {
    const saved = new Array<number>(2);
    saved[0] = SNAPSHOT_VERSION;
    saved[1] = SNAPSHOT_ID;
    return saved;
  }

  /** Go on from a snapshot. One that is refused changes nothing. */
  resume(saved: number[]): void {
    if (saved.length !== 2 || saved[0]! !== SNAPSHOT_VERSION || saved[1]! !== SNAPSHOT_ID) {
      throw new Error("This snapshot is damaged, or from another brain or version.");
    }
  }
}

/** The exponential, level past x = 60. */
function exp(x: number): number {
  return Math.exp(Math.min(x, 60));
}

/** The natural logarithm, level below 1e-9. */
function log(x: number): number {
  return Math.log(Math.max(x, 1e-9));
}

/** Dividing by zero gives zero. */
function divide(a: number, b: number): number {
  return Math.abs(b) < 1e-30 ? 0 : a / b;
}

/** 0 up to start, then ever slower growth: log(1 + (x - start)/scale). */
function logRise(x: number, start: number, scale: number): number {
  return log(1 + divide(Math.max(x - start, 0), scale));
}

/** An S from 0 to 1 that passes 0.5 at middle. */
function logistic(x: number, middle: number, width: number): number {
  return divide(1, 1 + exp(divide(middle - x, width)));
}

/** The highest score wins; a tie goes to the first. */
function best<Option extends string>(
  actions: readonly Option[],
  scores: Record<Option, number>,
): Option {
  let winner: Option = actions[0]!;
  let top = -Infinity;
  for (const action of actions) {
    if (scores[action] > top) {
      winner = action;
      top = scores[action];
    }
  }
  return winner;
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

/** A value as a log spells it. null, undefined and NaN are gaps. */
function text(value: unknown): string {
  return Number.isNaN(value) ? "" : String(value ?? "").trim();
}

// If you edit this file, npcsmith keeps a .bak before it replaces it. Checksum 2638e30f.
