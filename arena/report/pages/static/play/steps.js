// A move as a row of clicks: which are on offer, given those made so far.
const nameOf = (step) => `${step.kind} ${step.label}`;
const same = (one, other) => nameOf(one) === nameOf(other);

/** Steps that share a spot have the same place, whatever they are called. */
export const placeOf = (step) => (step.kind === "button" ? nameOf(step) : `${step.kind} ${step.at}`);

export class Choice {
  constructor(choices) {
    const { legal = [], steps = [], spots = [], prompts = {} } = choices ?? {};
    const numbered = steps.map((step, number) => ({ ...step, number }));
    this.paths = legal.map((path) => ({ ...path, steps: path.steps.map((number) => numbered[number]) }));
    this.spots = spots.map((number) => numbered[number]);
    this.prompts = prompts;
    this.clickable = this.paths.every((path) => path.steps.length);
    this.made = [];
  }

  prompt() {
    return this.prompts[this.made.map(nameOf).join("\n")];
  }

  /** The choices at one depth, after the steps made before it. One that completes a move has that `move`. */
  offers(depth = this.made.length) {
    const found = new Map();
    for (const { steps, move } of this.paths) {
      const fits = this.made.slice(0, depth).every((step, place) => steps[place] && same(step, steps[place]));
      if (fits && steps[depth]) found.set(nameOf(steps[depth]), { step: steps[depth], depth, move: steps[depth + 1] ? null : move });
    }
    return [...found.values()];
  }

  /** Take a step that completes no move, in place of those from its depth on. */
  take({ step, depth }) {
    this.made = [...this.made.slice(0, depth), step];
    const turn = this.offers().find((offer) => offer.step.kind === "turn");
    if (turn) this.take(turn);
  }

  putBack(depth = 0) {
    this.made = this.made.slice(0, depth);
  }

  /** The ways round of the piece in hand, and the one that it is held in. */
  turns() {
    const depth = this.made.findLastIndex((step) => step.kind === "turn");
    return depth < 0 ? null : { held: this.made[depth], ways: this.offers(depth).filter(({ step }) => step.kind === "turn") };
  }

  turn() {
    const { held, ways } = this.turns() ?? { ways: [] };
    if (ways.length) this.take(ways[(ways.findIndex(({ step }) => same(step, held)) + 1) % ways.length]);
  }

  /**
   * What a click may do now: take a next step, or change one that was made. At each place, the latest step wins.
   * A spot never plays a move that leaves out what has been picked.
   */
  clicks() {
    const changes = this.made.flatMap((made, depth) => this.offers(depth).filter(({ step, move }) =>
      (step.kind === "button" ? depth === 0 : !move && (depth === 0 || step.kind === made.kind))));
    const all = [...changes, ...this.offers()].filter(({ step }) => step.kind !== "turn");
    return [...new Map(all.flatMap((offer) => this.withTwins(offer)).map((offer) => [placeOf(offer.step), offer])).values()];
  }

  /** An offer at each spot that has its name, such as two equal cards, but for one that is picked already. */
  withTwins(offer) {
    const twins = this.spots.filter((spot) => same(spot, offer.step) && placeOf(spot) !== placeOf(offer.step));
    const all = [offer, ...twins.map((step) => ({ ...offer, step, twin: true }))];
    const free = all.filter(({ step }) => !this.made.slice(0, offer.depth).some((made) => placeOf(made) === placeOf(step)));
    return free.length ? free : all;
  }

  /** Make all the steps of a move but its last, and return the move's path. */
  prepare(move) {
    const path = this.paths.find((one) => one.move === move);
    this.made = path.steps.slice(0, -1);
    return path;
  }
}
