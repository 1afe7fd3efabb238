// A person's game: follows its position, and does what they ask.
import { reveal } from "board";
import { Refusal, ask, keepUp } from "connection";
import { byId, h, update } from "dom";
import { layout } from "play/layout";
import { Choice } from "play/steps";
import { goToSpot, keepSpotInSight, showTable } from "play/zoom";

const MAX_ZOOM = 3;
const UNANSWERED = "The server did not answer. If the table stays as it is, try again.";

const sentence = (text) => `${text.charAt(0).toUpperCase()}${text.slice(1)}${text.endsWith(".") ? "" : "."}`;

export class Sitting {
  shown = { version: 0 };
  zoom = 1;

  constructor(key, view) {
    [this.key, this.path] = [key, `play/${key}`];
    this.root = view.appendChild(h("div.sitting"));
    this.root.addEventListener("click", (event) => this.guardDoubleClick(event), true);
    document.onkeydown = ({ key: letter, ctrlKey, metaKey, target }) => {
      if (letter === "r" && !ctrlKey && !metaKey && target.id !== "typed" && this.choice) this.turn();
    };
    this.stop = keepUp(
      async (signal) => this.show(await ask(this.path, { after: this.shown.version }, undefined, signal)),
      (refusal) => this.lose(refusal.message),
    );
  }

  leave() {
    this.left = true;
    this.stop();
    document.onkeydown = null;
  }

  show(shown) {
    if (shown.version <= this.shown.version || this.left) return;
    Object.assign(this, { shown, choice: new Choice(shown.choices), waiting: false });
    this.doubt(this.resigning && !shown.ending); // a bot's move does not take the question away
    reveal(byId("play-moves"), byId("play-moves").lastChild);
    if (shown.choices) keepSpotInSight(shown.position.last_at);
  }

  /** The server no longer has the game. */
  lose(why) {
    if (this.shown.position) this.show({ ...this.shown, version: Infinity, choices: null, may_undo: false, ending: why });
    else this.root.replaceWith(h("p", `${why} `, h("a", { href: "#play" }, "New game")));
  }

  /** The second click of a double click is not meant for a position that has come since the first. */
  guardDoubleClick(event) {
    if (event.detail <= 1) this.clickedAt = this.shown.version;
    else if (this.clickedAt !== this.shown.version) event.stopPropagation();
  }

  tell(remark, { hinted = null, resigning = false } = {}) {
    if (this.left) return;
    Object.assign(this, { remark, hinted, resigning });
    const focused = document.activeElement;
    this.byKeyboard = focused.matches(":is(.spot, #choices button):focus-visible") || (this.byKeyboard && focused === document.body);
    update(this.root, layout(this));
    // For the keyboard: go on from the first spot that is open now.
    if (!this.byKeyboard || document.activeElement.matches("#turn, #give-up")) return;
    (this.root.querySelector(".spot.next") ?? this.root.querySelector("#choices button"))?.focus({ preventScroll: true });
  }

  /** The server's answer. There is none if it refuses, or if the position has changed meanwhile. */
  async request(action, body = {}) {
    const { version } = this.shown;
    try {
      const answer = await ask(`${this.path}/${action}`, {}, { ...body, version });
      return { answer: version === this.shown.version ? answer : null, done: true };
    } catch (error) {
      if (version === this.shown.version) {
        this.waiting = false;
        this.tell(error instanceof Refusal ? sentence(error.message) : UNANSWERED);
      }
      return { done: false };
    }
  }

  /** Asks for a change to the game, and takes no other until that has been shown or has failed. */
  async send(action, body) {
    if (this.waiting) return false;
    this.waiting = true;
    this.tell("");
    return (await this.request(action, body)).done;
  }

  take(offer) {
    if (offer.move) this.send("move", { move: offer.move });
    else this.pick(() => this.choice.take(offer));
  }

  pick(change) {
    if (this.waiting) return;
    change();
    this.tell("");
    keepSpotInSight(this.shown.position.last_at);
  }

  turn() {
    this.pick(() => this.choice.turn());
  }

  putBack(depth) {
    this.pick(() => this.choice.putBack(depth));
  }

  async askWhy(spot) {
    if (this.waiting) return;
    const { made } = this.choice;
    const { answer } = await this.request("why", { made: made.map(({ number }) => number), spot: spot.number });
    if (answer && made === this.choice.made) this.tell(`Not ${spot.kind === "hand" ? "that" : "there"}: ${answer.why}.`);
  }

  async hint() {
    const { answer } = await this.request("hint");
    if (!answer || this.waiting) return;
    const hinted = this.choice.prepare(answer.move);
    this.tell(`Try ${hinted.name}.`, { hinted });
    showTable();
    goToSpot(this.shown.position.last_at);
  }

  enlarge() {
    this.zoom = (this.zoom % MAX_ZOOM) + 1;
    this.tell(this.remark, { hinted: this.hinted });
    showTable();
    goToSpot(this.shown.position.last_at);
  }

  doubt(resigning) {
    this.tell(resigning ? "Do you want to resign?" : "", { resigning });
  }
}
