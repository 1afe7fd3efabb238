// The player for a stored game.
import { emblem, reveal, scoreStrip, zoomedBox } from "board";
import { lineChart } from "charts";
import { byId, count, h, hint, picture, update } from "dom";
import { evidence, tail } from "evidence";

const STEP_MS = 450;
const KEEP_EVERY = 50;
const MOVES_NEAR = 300;
const SHORT_NOTE = 100;
const SOURCES = { opening: "part of the opening", standin: "a random stand-in's move", timer: "the timer rang" };
let shown = null; // { game, ply, zoom, onPly }, and its survey
let timer = null;

/** Gives the shapes of one picture at any ply. It keeps some on the way, so that a step costs the same late in a long game. */
function track(game, changeOf) {
  const kept = [[]]; // the shapes' numbers before every KEEP_EVERY-th frame
  return (ply) => {
    const start = Math.min(Math.floor(ply / KEEP_EVERY), kept.length - 1);
    let numbers = [...kept[start]];
    for (let frame = start * KEEP_EVERY; frame <= ply; frame++) {
      if (frame === kept.length * KEEP_EVERY) kept.push([...numbers]);
      const { clear, remove = [], at = [], add } = changeOf(game.frames[frame]);
      if (clear) numbers = [];
      for (const place of remove.toReversed()) numbers.splice(place, 1);
      at.forEach((place, n) => numbers.splice(place, 0, add[n]));
    }
    return numbers.map((number) => game.shapes[number]).join("");
  };
}

/** All that needs the whole game, and so is worked out once. */
function survey(game) {
  const latest = game.seats.map(() => null);
  const noteClock = ({ seat, clock_ms }) => {
    latest[seat] = clock_ms ?? latest[seat];
    return [...latest];
  };
  return {
    table: track(game, (frame) => frame.table),
    hands: game.seats.map((_, number) => track(game, (frame) => frame.hands[number])),
    scored: game.frames.some((frame) => frame.scores.some(Boolean)),
    clocks: [[...latest], ...game.moves.map(noteClock)],
    ownScores: game.seats.map((_, number) =>
      game.moves.flatMap((move, place) => (move.seat === number && move.own_score != null ? [{ x: place + 1, y: move.own_score }] : []))),
  };
}

function ownScores() {
  const { game, ply } = shown;
  return game.seats.map((seat, number) => {
    const points = shown.ownScores[number];
    const options = { label: `The score of ${seat.name}`, height: 96, cursor: ply, xRange: [0, game.moves.length] };
    return points.length > 0 && [hint(emblem(seat), `${seat.name}'s own score, by ply`), lineChart([{ points, colour: seat.colour }], options)];
  });
}

function lastMove() {
  const { game, ply } = shown;
  if (!ply) return "The start.";
  const { seat, text, name, source, think_ms, retries } = game.moves[ply - 1];
  const how = [SOURCES[source] ?? `${think_ms} ms`, retries && `after ${count(retries, "illegal answer")}`];
  return `${game.seats[seat].name} played ${name ?? text} (${how.filter(Boolean).join(", ")}).`;
}

/** The list holds only the moves round the present one, since a browser lays out all that it holds. */
function listMoves() {
  const { game, ply } = shown;
  const first = Math.max(0, (Math.floor(ply / MOVES_NEAR) - 1) * MOVES_NEAR);
  const list = byId("moves");
  if (first !== shown.firstListed) {
    list.replaceChildren(...game.moves.slice(first, first + 3 * MOVES_NEAR).map(({ seat, text, name }, place) =>
      h("li", { onclick: () => goTo(first + place + 1) }, h("span.hint", `${first + place + 1}`), emblem(game.seats[seat]), name ?? text)));
  }
  shown.firstListed = first;
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  list.children[ply - first - 1]?.setAttribute("aria-current", "step");
  reveal(list, list.children[ply - first - 1]);
}

function goTo(wanted) {
  const { game } = shown;
  const ply = (shown.ply = Math.max(0, Math.min(wanted, game.moves.length)));
  const ended = ply === game.moves.length;
  const { box, scores, mover } = game.frames[ply];
  const remark = (seat) => {
    const clock = shown.clocks[ply][seat];
    const state = ended ? `rank ${game.seats[seat].rank}` : clock !== null && `${(clock / 1000).toFixed(1)} s`;
    return [`seat ${seat}`, state].filter(Boolean).join(", ");
  };
  const seats = game.seats.map((seat, number) => ({ ...seat, score: scores[number] }));
  update(byId("seats"), scoreStrip(seats, ended ? null : mover, shown.scored, remark));
  byId("board").setAttribute("viewBox", shown.zoom ?? game.boxes[box]);
  byId("board").innerHTML = shown.table(ply);
  byId("move").textContent = `${lastMove()} ${ended ? "" : `${game.seats[mover].name} is to move.`}`;
  byId("ending").textContent = ended ? game.ending : `In the end: ${game.ending}`;
  byId("ending").className = ended ? "" : "hint";
  byId("info").textContent = game.moves[ply - 1]?.info?.replace(/^string /, "") ?? "";
  byId("info").scrollTop = 0;
  byId("hands").replaceChildren(...game.seats.flatMap((seat, number) => {
    const svg = shown.hands[number](ply);
    return svg ? [h("div.hand", emblem(seat), picture({ svg, box: seat.box }, { "aria-label": `The hand of ${seat.name}` }))] : [];
  }));
  update(byId("evidence"), game.forfeits.map((forfeit) => h("div.note",
    h("button", { onclick: () => goTo(forfeit.ply) }, `Forfeit (${forfeit.kind}) by ${game.seats[forfeit.seat].name} at ply ${forfeit.ply}`),
    forfeit.ply === ply && evidence(forfeit),
  )));
  update(byId("own-scores"), ownScores());
  listMoves();
  byId("slider").value = ply;
  byId("counter").textContent = `${ply} / ${game.moves.length}`;
  if (ended) autoplay(false);
  shown.onPly(ply);
}

function autoplay(on) {
  clearInterval(timer);
  timer = on ? setInterval(() => goTo(shown.ply + 1), STEP_MS) : null;
  byId("auto").textContent = on ? "Pause" : "Play";
}

const ACTIONS = [
  ["first", "First", "Home", () => goTo(0)],
  ["back", "Back", "ArrowLeft", () => goTo(shown.ply - 1)],
  ["auto", "Play", " ", () => autoplay(timer === null)],
  ["forward", "Next", "ArrowRight", () => goTo(shown.ply + 1)],
  ["last", "Last", "End", () => goTo(Infinity)],
];

function onKey(event) {
  const action = ACTIONS.find(([, , key]) => key === event.key);
  const pressesButton = event.key === " " && event.target.matches("button, summary");
  if (action && !pressesButton && !event.altKey && !event.metaKey) {
    event.preventDefault();
    action[3]();
  }
}

function toggleZoom(event) {
  shown.zoom = shown.zoom ? null : zoomedBox(byId("board"), event);
  goTo(shown.ply);
}

/** `onClose` is called when the reader closes it; without one, it cannot be closed. */
export function openReplay(game, ply, onPly, onClose) {
  const dialog = byId("replay");
  shown = { game, ply, zoom: null, onPly, ...survey(game) };
  const outputs = game.seats.filter((seat) => seat.stderr).map((seat) => h("details", h("summary", `The end of ${seat.name}'s stderr`), tail(seat.stderr)));
  const longestNote = game.moves.reduce((most, move) => Math.max(most, move.info?.length ?? 0), 0);
  dialog.replaceChildren(
    h("div.top", h("h2", { id: "replay-title" }, `${game.title}, game ${game.id}`), onClose && h("button", { id: "close", onclick: onClose }, "Close")),
    h("div.state", h("div.strip", { id: "seats" }), h("p", { id: "move", "aria-live": "polite" }), h("p", { id: "ending" })),
    h("svg.picture", { id: "board", role: "img", "aria-label": "The position", tabindex: 0, autofocus: true, onclick: toggleZoom }),
    h("div.side", { id: "side", tabindex: 0 },
      h("div", { id: "evidence" }), h(longestNote > SHORT_NOTE ? "pre.long" : "pre", { id: "info", hidden: !longestNote, tabindex: 0, "aria-label": "The move's note" }),
      outputs, h("div", { id: "hands" }), h("div", { id: "own-scores" }), h("ol.moves", { id: "moves" })),
    h("div.controls",
      ACTIONS.map(([id, title, key, onclick]) => h("button", { id, onclick, title: key.trim() || "Space" }, title)),
      h("input", { id: "slider", type: "range", min: 0, max: game.moves.length, "aria-label": "Ply", oninput: (event) => goTo(Number(event.target.value)) }),
      h("span", { id: "counter" }),
    ),
  );
  dialog.onkeydown = onKey;
  dialog.oncancel = (event) => {
    event.preventDefault();
    onClose?.();
  };
  if (!dialog.open) dialog.showModal();
  goTo(ply);
}

export function closeReplay() {
  if (!byId("replay").open) return;
  autoplay(false);
  byId("replay").close();
}
