// The form that starts a game.
import { ask } from "connection";
import { h, say, update } from "dom";
import { rulesButton } from "play/rules";

const USUAL_OPPONENT = "mcts";

export const start = (wish) => ask("play", {}, wish).then(({ key }) => location.assign(`#play/${key}`), (error) => say(error.message));

// The form's fields by name, as they were when a game was last started here. A browser may refuse to keep them.
const MEMORY = `play ${new URLSearchParams(location.search).get("run")}`;

function recall() {
  try {
    return JSON.parse(localStorage.getItem(MEMORY)) ?? {};
  } catch {
    return {};
  }
}

function remember(fields) {
  try {
    localStorage.setItem(MEMORY, JSON.stringify(fields));
  } catch {
    // The form will open with its defaults.
  }
}

const field = (title, control, meaning) => h("label", { key: control.dataset.key ?? title }, h("span", title), control, meaning && h("span.hint", meaning));

/** Each item has a `value` and a `title`, and may have a `group`. `scope` names the list, so that another list is a new element. */
function select(name, scope, items, chosen, onchange) {
  const options = (group) => items.filter((item) => (item.group ?? "") === group)
    .map(({ value, title }) => h("option", { value, selected: value === chosen }, title));
  const groups = [...new Set(items.map((item) => item.group ?? ""))];
  return h("select", { name, key: `${name} ${scope}`, onchange }, groups.map((label) => (label ? h("optgroup", { label }, options(label)) : options(""))));
}

class Menu {
  constructor(games, form) {
    [this.games, this.form] = [games, form];
    form.onsubmit = (event) => {
      event.preventDefault();
      remember(this.fields());
      start(this.wish());
    };
  }

  /** `mode` is the title of a way to play. */
  async choose(game, mode = "") {
    const wanted = (this.wanted = { game, mode });
    this.form.querySelector("#start")?.setAttribute("disabled", "");
    const details = await ask("play/menu", wanted);
    if (this.wanted !== wanted) return;
    [this.game, this.details] = [game, details];
    this.draw();
  }

  fields() {
    return Object.fromEntries(new FormData(this.form));
  }

  /** Fills in the fields that the form still has, with the values that it still offers. */
  restore(fields) {
    for (const control of this.form.elements) {
      const value = fields[control.name];
      if (value !== undefined && (!control.options || [...control.options].some((option) => option.value === value))) control.value = value;
      if (value && value !== control.defaultValue) control.closest("details")?.setAttribute("open", "");
    }
  }

  wish() {
    const fields = this.fields();
    const { players, options } = this.details.modes[this.details.mode];
    const typed = this.details.options.map(({ name }) => [name, fields[`option ${name}`].trim()]);
    const seat = Number(fields.seat ?? 0);
    // The form lists the bots from the person's seat on, and the server takes them from seat 0 on.
    const bots = Array.from({ length: players }, (_, other) => fields[`bot ${(other - seat + players) % players}`]);
    return {
      game: this.game,
      players,
      seat,
      seconds: Number(fields.seconds ?? 1),
      options: Object.fromEntries(Object.entries({ ...options, ...Object.fromEntries(typed) }).filter(([, text]) => text)),
      opponents: bots.filter(Boolean),
    };
  }

  company() {
    const { opponents, seats, sides } = this.details;
    const names = opponents.map((name) => ({ value: name, title: name }));
    const usual = opponents.includes(USUAL_OPPONENT) ? USUAL_OPPONENT : opponents.at(-1);
    const role = (place) => (sides[place] === sides[0] ? ", your partner" : "");
    const title = (place) => `${sides.length > 2 ? `Bot ${place}` : "Bot"}${role(place)}`;
    return [
      sides.map((_, place) => place > 0 && field(title(place), select(`bot ${place}`, opponents, names, usual))),
      field("You play", select("seat", seats, seats.map(([value, name]) => ({ value, title: name })), seats[0][0])),
      field("Seconds for a bot's move", h("input", { name: "seconds", type: "number", value: 0.5, min: 0.01, max: 60, step: "any" })),
    ];
  }

  draw() {
    const { game, details } = this;
    const { players, options, title } = details.modes[details.mode];
    const change = (...wanted) => this.choose(...wanted).catch((error) => say(error.message));
    const games = this.games.map((one) => ({ ...one, value: one.id }));
    const modes = details.modes.map((mode) => ({ ...mode, value: mode.title }));
    const typed = ({ name, default: placeholder }) =>
      h("input", { name: `option ${name}`, key: `${game} ${name} ${options[name]}`, placeholder, value: options[name] });
    update(this.form,
      field("Game", select("game", "", games, game, ({ target }) => change(target.value))),
      h("p", h("span.hint", details.summary), " ", rulesButton(game)),
      field("Way to play", select("mode", game, modes, title, ({ target }) => change(game, target.value))),
      players > 1 && this.company(),
      details.options.length > 0 && h("details", h("summary", "The game's options"), details.options.map((one) => field(one.name, typed(one), one.meaning))),
      h("button", { id: "start" }, "Start"),
    );
  }
}

export async function showMenu(view) {
  const form = h("form.menu", { id: "new-game" });
  view.append(h("h2", "Play a game"), form);
  const { games, game } = await ask("play");
  const [menu, last] = [new Menu(games, form), recall()];
  const chosen = [last.game, game, games[0].id].find((one) => games.some(({ id }) => id === one));
  await menu.choose(chosen, chosen === last.game ? last.mode : "");
  if (chosen === last.game) menu.restore(last);
  return () => {};
}
