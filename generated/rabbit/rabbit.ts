// Rabbit: NPC logic exported by npcsmith. It needs only ES2020.
// To change it, edit the brain file and export again.
//
//   const npc = new Brain();
//   const action = npc.decide(state);

export type Action = "left" | "up" | "down" | "eat" | "right";

/** What the game passes in. */
export interface State {
  grass: boolean | number;
  mushroom: boolean | number;
  tree: boolean | number;
  grass_up: number; // 0 to 0.92
  grass_down: number; // 0 to 0.92
  grass_left: number; // 0 to 0.92
  grass_right: number; // 0 to 0.92
  tree_up: number; // 0 to 0.92
  tree_left: number; // 0 to 0.92
  tree_right: number; // 0 to 0.92
  fox_up: number; // 0 to 0.92
  fox_down: number; // 0 to 0.92
  fox_left: number; // 0 to 0.92
  fox_right: number; // 0 to 0.92
}

const AGES = 3; // steps that share the credit for one feedback
const SENSE_COUNT = 18; // with a constant last
const LEARNING_RATE = 0.02; // for what is long familiar
const FADING = 0.8; // each older step gets this much of the credit
const FULL_REWARD = 3.6; // this much or more is feedback of 1
const EMPATHY = 5; // how far away feedback of 1 is felt
const SNAPSHOT_VERSION = 1; // of the layout that `snapshot` writes
const SNAPSHOT_ID = 227567157; // a hash of the name, actions and memory
const ACTIONS: readonly Action[] = ["left", "up", "down", "eat", "right"];

/** The game's inputs, as the logic reads them. */
export class Situation {
  readonly grass: boolean;
  readonly mushroom: boolean;
  readonly tree: boolean;
  readonly grassUp: number;
  readonly grassDown: number;
  readonly grassLeft: number;
  readonly grassRight: number;
  readonly treeUp: number;
  readonly treeLeft: number;
  readonly treeRight: number;
  readonly foxUp: number;
  readonly foxDown: number;
  readonly foxLeft: number;
  readonly foxRight: number;
  readonly neuron1: number;
  readonly outlook2: number;

  constructor(state: State) {
    this.grass = flag(required(state.grass, "grass"));
    this.mushroom = flag(required(state.mushroom, "mushroom"));
    this.tree = flag(required(state.tree, "tree"));
    this.grassUp = finite(required(state.grass_up, "grass_up"), 0, 0.92);
    this.grassDown = finite(required(state.grass_down, "grass_down"), 0, 0.92);
    this.grassLeft = finite(required(state.grass_left, "grass_left"), 0, 0.92);
    this.grassRight = finite(required(state.grass_right, "grass_right"), 0, 0.92);
    this.treeUp = finite(required(state.tree_up, "tree_up"), 0, 0.92);
    this.treeLeft = finite(required(state.tree_left, "tree_left"), 0, 0.92);
    this.treeRight = finite(required(state.tree_right, "tree_right"), 0, 0.92);
    this.foxUp = finite(required(state.fox_up, "fox_up"), 0, 0.92);
    this.foxDown = finite(required(state.fox_down, "fox_down"), 0, 0.92);
    this.foxLeft = finite(required(state.fox_left, "fox_left"), 0, 0.92);
    this.foxRight = finite(required(state.fox_right, "fox_right"), 0, 0.92);
    this.neuron1 = neuron1(this);
    this.outlook2 = outlook2(this);
  }
}

export function neuron1(s: Situation): number {
  return tanh(
      5.6 * s.foxLeft
      + 4.62 * s.foxDown
      + 3.24 * s.foxUp
      - 1.14 * s.grassLeft
      - 0.9 * s.grassDown
      - 0.85 * s.treeLeft
      + 0.77 * s.treeUp
      - 0.36 * Number(s.tree)
      - 4.22
  );
}

export function leftNow(s: Situation): number {
  return -0.367 * s.neuron1 + 0.114 * s.foxDown + 0.052 * s.foxLeft - 0.371;
}

export function leftIn2(s: Situation): number {
  return 0.034 * s.foxRight;
}

export function upNow(s: Situation): number {
  return -0.397 * s.foxUp - 0.025 * Number(s.tree) - 0.021 * s.foxLeft + 0.001;
}

export function downNow(s: Situation): number {
  return -0.315 * s.foxDown - 0.021 * s.neuron1 - 0.022;
}

export function eatNow(s: Situation): number {
  return -0.223 * s.neuron1
      + 0.193 * Number(s.mushroom)
      + 0.173 * Number(s.grass)
      + 0.16 * s.foxLeft
      - 0.14 * s.foxRight
      - 0.254;
}

export function eatIn1(s: Situation): number {
  return -0.413 * Number(s.mushroom) - 0.044 * s.foxRight;
}

export function rightNow(s: Situation): number {
  return -0.395 * s.foxRight;
}

export function rightIn1(s: Situation): number {
  return -0.048 * s.foxDown - 0.035 * s.foxUp + 0.025 * s.treeRight;
}

export function outlook1(s: Situation): number {
  return tanh(-4.6 * s.grassRight + 3.83 * s.foxRight - 2.46 * s.grassDown + 1.65);
}

export function outlook2(s: Situation): number {
  return tanh(
      4.37 * s.grassUp
      + 2.99 * s.foxDown
      - 2.79 * s.foxUp
      + 2.56 * s.grassLeft
      + 1.99 * s.foxRight
      - 1.56 * s.foxLeft
      + 1.13 * s.grassDown
      - 1.5
  );
}

export function leftProspect(s: Situation): number {
  return 0.1078 * s.grassLeft
      + 0.0115 * s.grassDown
      - 0.0099 * s.foxLeft
      - 0.0097 * s.foxRight
      + 0.0086 * s.outlook2
      - 0.0076 * outlook1(s)
      - 0.0068;
}

export function upProspect(s: Situation): number {
  return 0.0698 * s.grassUp
      + 0.0181 * s.outlook2
      - 0.0169 * s.foxDown
      - 0.0091 * outlook1(s)
      + 0.0044;
}

export function downProspect(s: Situation): number {
  return 0.0924 * s.grassDown
      - 0.0317 * s.grassRight
      - 0.016 * s.foxDown
      - 0.016 * outlook1(s)
      + 0.006 * s.outlook2
      + 0.0051;
}

export function eatProspect(s: Situation): number {
  return -0.0355 * s.grassRight
      + 0.0353 * s.grassLeft
      - 0.0282 * outlook1(s)
      + 0.0234 * s.grassUp
      + 0.0214 * s.foxRight
      + 0.0124 * s.treeRight
      + 0.0088 * s.outlook2
      + 0.0075;
}

export function rightProspect(s: Situation): number {
  return -0.0407 * outlook1(s)
      - 0.0372 * s.grassDown
      + 0.0172 * s.foxRight
      + 0.006 * Number(s.grass)
      + 0.0054 * s.outlook2
      + 0.0287;
}

export function left(s: Situation): number {
  return leftNow(s) + leftIn2(s) + leftProspect(s);
}

export function up(s: Situation): number {
  return upNow(s) + upProspect(s);
}

export function down(s: Situation): number {
  return downNow(s) + downProspect(s);
}

export function eat(s: Situation): number {
  return eatNow(s) + eatIn1(s) + eatProspect(s);
}

export function right(s: Situation): number {
  return rightNow(s) + rightIn1(s) + rightProspect(s);
}

/** One NPC. After a decision, `scores` holds every action's score. */
export class Brain {
  scores!: Record<Action, number>;
  private taken: Action[] = Array.from({ length: AGES }, () => "left");
  private senses: number[][] = Array.from({ length: AGES }, () => Array.from({ length: SENSE_COUNT }, () => 0));
  // what the game has taught beyond the formulas
  private weights: Record<Action, number[]>[] = Array.from({ length: AGES }, () => each(ACTIONS, () => Array.from({ length: SENSE_COUNT }, () => 0)));
  private expected!: number[]; // the feedback that is due now and at each later step, untaught
  private stepCount!: number;
  private hasFelt!: boolean;
  // how much of each sense has been studied
  private familiar: Record<Action, number[]>[] = Array.from({ length: AGES }, () => each(ACTIONS, () => Array.from({ length: SENSE_COUNT }, () => 0)));
  private felt: number = 0; // the feedback on the last decision, once it has come

  constructor() {
    this.reset();
  }

  /** Start a new episode. Lessons are kept. */
  reset(): void {
    this.scores = {} as Record<Action, number>;
    this.expected = Array.from({ length: AGES }, () => 0);
    this.stepCount = 0;
    this.hasFelt = false;
  }

  /** Choose what to do. */
  decide(state: State): Action {
    const s = new Situation(state);
    this.scores = { left: left(s), up: up(s), down: down(s), eat: eat(s), right: right(s) };
    this.sense(s);
    this.addBonuses();
    const action = best(ACTIONS, this.scores);
    this.expect(s, action);
    return action;
  }

  /** Learn from the reward that followed the last decision. Pass 0 for none. */
  learn(feedback: number): void {
    if (feedback >= -1e30 && feedback <= 1e30) {
      this.felt = Math.min(Math.max(feedback / FULL_REWARD, -1), 1);
      this.hasFelt = true;
      this.study(this);
    }
  }

  /** Learn what another NPC has just learned, if it carries this far. */
  learnFrom(other: Brain, distance = 0): void {
    if (!(other instanceof Brain)) {
      throw new Error("An NPC learns only from one with the same brain.");
    }
    if (other !== this && other.hasFelt && distance <= EMPATHY * Math.abs(other.felt)) {
      this.study(other);
    }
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
    for (let i = 0; i < AGES; i++) {
      this.expected[i] = 0;
    }
    this.stepCount = 0;
    this.hasFelt = false;
  }

  /** Each step grows older, and the newest holds what the NPC learns from. */
  private sense(s: Situation): void {
    for (let age = AGES - 1; age >= 1; age--) {
      this.taken[age] = this.taken[age - 1]!;
      for (let i = 0; i < SENSE_COUNT; i++) {
        this.senses[age]![i] = this.senses[age - 1]![i]!;
      }
    }
    this.senses[0] = [
      Number(s.grass),
      Number(s.mushroom),
      Number(s.tree),
      s.grassUp,
      s.grassDown,
      s.grassLeft,
      s.grassRight,
      s.treeUp,
      s.treeLeft,
      s.treeRight,
      s.foxUp,
      s.foxDown,
      s.foxLeft,
      s.foxRight,
      s.neuron1,
      outlook1(s),
      s.outlook2,
      1,
    ];
  }

  private addBonuses(): void {
    for (const action of ACTIONS) {
      this.scores[action] += this.taught(action);
    }
  }

  /** Notes an action's part in the feedback now and at each later step. */
  private expect(s: Situation, action: Action): void {
    this.expected[0] = this.expected[1]!;
    this.expected[1] = this.expected[2]!;
    this.expected[2] = 0;
    if (action === "left") {
      this.expected[0]! += leftNow(s);
      this.expected[2]! += leftIn2(s);
    } else if (action === "up") {
      this.expected[0]! += upNow(s);
    } else if (action === "down") {
      this.expected[0]! += downNow(s);
    } else if (action === "eat") {
      this.expected[0]! += eatNow(s);
      this.expected[1]! += eatIn1(s);
    } else if (action === "right") {
      this.expected[0]! += rightNow(s);
      this.expected[1]! += rightIn1(s);
    }
    this.taken[0] = action;
    this.stepCount = Math.min(this.stepCount + 1, AGES);
    this.hasFelt = false;
  }

  /** The surprise is put down mostly to what is recent and unfamiliar. */
  private study(source: Brain): void {
    let surprise = source.felt - source.expected[0]!;
    let blame = 1;
    let credit = 1;
    for (let age = 0; age < source.stepCount; age++) {
      const action = source.taken[age]!;
      for (let i = 0; i < SENSE_COUNT; i++) {
        const sense = source.senses[age]![i]!;
        const share = credit * (LEARNING_RATE + 1 / (1 + this.familiar[age]![action][i]!)) * sense;
        surprise -= this.weights[age]![action][i]! * sense;
        blame += share * sense;
      }
      credit = credit * FADING;
    }
    credit = 1;
    for (let age = 0; age < source.stepCount; age++) {
      const action = source.taken[age]!;
      for (let i = 0; i < SENSE_COUNT; i++) {
        const sense = source.senses[age]![i]!;
        const share = credit * (LEARNING_RATE + 1 / (1 + this.familiar[age]![action][i]!)) * sense;
        this.weights[age]![action][i]! += surprise / blame * share;
        this.familiar[age]![action][i]! += sense * sense;
      }
      credit = credit * FADING;
    }
  }

  private taught(action: Action): number {
    let total = 0;
    for (let age = 0; age < AGES; age++) {
      for (let i = 0; i < SENSE_COUNT; i++) {
        total += this.weights[age]![action][i]! * this.senses[0]![i]!;
      }
    }
    return total;
  }

  /** All that was learned, as one line of text. */
  save(): string {
    return `npcsmith-network 1 20ef344d340d ${this.rows().flat().join(" ")} end`;
  }

  /** Takes up what `save` returned, or throws and changes nothing. */
  restore(saved: string): void {
    const words = saved.trim().split(/\s+/);
    if (words.length < 3 || words[0] !== "npcsmith-network") {
      throw new Error("This is not a save from a network NPC.");
    }
    if (words[1] !== "1") throw new Error("This save is newer. Export with a newer npcsmith.");
    if (words[2] !== "20ef344d340d") {
      throw new Error("This save is for another brain, or other senses.");
    }
    const numbers = words.slice(3, -1).map(Number);
    const rows = this.rows();
    const isSound =
      words[words.length - 1] === "end" &&
      numbers.length === rows.length * SENSE_COUNT &&
      numbers.every((x, at) => x <= 1e30 && x >= (at < numbers.length / 2 ? -1e30 : 0));
    if (!isSound) throw new Error("This save is cut short or damaged.");
    for (const row of rows) row.splice(0, SENSE_COUNT, ...numbers.splice(0, SENSE_COUNT));
  }

  private rows(): number[][] {
    return [...this.weights, ...this.familiar].flatMap((age) => ACTIONS.map((key) => age[key]));
  }
}

/** Dividing by zero gives zero. */
function divide(a: number, b: number): number {
  return Math.abs(b) < 1e-30 ? 0 : a / b;
}

/** The exponential, level past x = 60. */
function exp(x: number): number {
  return Math.exp(Math.min(x, 60));
}

/** An S from -1 to 1. */
function tanh(x: number): number {
  return divide(2, 1 + exp(-2 * x)) - 1;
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

/** A gap and 0 read as false. */
function flag(value: unknown): boolean {
  if (typeof value === "string") return /^(true|yes|1|1\.0)$/i.test(value.trim());
  return Math.abs(Number(value)) > 0;
}

function each<Key extends string, Item>(keys: readonly Key[], make: () => Item) {
  return Object.fromEntries(keys.map((key) => [key, make()])) as Record<Key, Item>;
}

// If you edit this file, npcsmith keeps a .bak before it replaces it. Checksum bec08757.
