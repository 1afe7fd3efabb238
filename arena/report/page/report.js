"use strict";
// Users' text reaches the page through textContent alone. Shapes are SVG that the arena escaped.
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const STEP_MS = 450;
const ZOOM = 2.5;
let shown = null; // the open replay: { game, film, ply, zoom }
let timer = null;

function add(parent, tag, text = "", className = "") {
  const element = parent.appendChild(document.createElement(tag));
  element.textContent = text;
  element.className = className;
  return element;
}

function seatsText(game) {
  return game.seats.map(([name, rank, , forfeit]) => `${name} (${rank}${forfeit ? ", " + forfeit : ""})`).join(" · ");
}

function listGames() {
  const words = byId("filter").value.toLowerCase().split(/\s+/);
  const list = byId("game-list");
  list.replaceChildren();
  for (const game of data.games) {
    const cells = [game.id, game.label, game.round, seatsText(game), game.plies, game.reason];
    const text = cells.filter((cell) => typeof cell === "string").join(" ").toLowerCase();
    const replayable = game.id in data.films;
    if (!words.every((word) => text.includes(word)) || (byId("only-replays").checked && !replayable)) continue;
    const row = add(list, "tr");
    for (const cell of cells) add(row, "td", cell, typeof cell === "string" ? "text" : "");
    const action = add(row, "td");
    if (replayable) add(action, "button", "Replay").onclick = () => openReplay(game);
  }
  byId("shown").textContent = `${list.children.length} shown`;
}

async function unpack(base64) {
  const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

async function openReplay(game) {
  const film = await unpack(data.films[game.id]);
  shown = { game, film, ply: 0 };
  byId("replay-title").textContent = `${game.label}, game ${game.id}`;
  byId("slider").max = film.plies.length;
  goTo(0);
  if (!byId("replay").open) byId("replay").showModal();
  history.replaceState(null, "", "#" + game.id);
}

function paint(svg, box, numbers) {
  svg.setAttribute("viewBox", box);
  svg.innerHTML = numbers.map((number) => shown.film.shapes[number]).join("");
}

function showSeats(frame, ended) {
  const { game, film, ply } = shown;
  const scored = film.seats.some((seat) => seat.score);
  byId("seats").replaceChildren();
  film.seats.forEach((seat, number) => {
    const panel = add(byId("seats"), "div", "", "seat" + (!ended && frame.mover === number ? " to-move" : ""));
    if (scored) add(panel, "span", frame.scores[number], "score");
    add(panel, "span", seat.symbol + " ").style.color = seat.colour;
    add(panel, "b", game.seats[number][0]);
    const clock = film.plies.slice(0, ply).findLast((move) => move.seat === number && move.clock_ms !== null);
    const forfeit = film.forfeits.find((entry) => entry.seat === number && entry.ply <= ply);
    const facts = [`seat ${number}`, clock && `${(clock.clock_ms / 1000).toFixed(1)} s left`, ended && `rank ${seat.rank}`];
    add(panel, "span", " " + facts.filter(Boolean).join(", "), "hint");
    if (forfeit) add(panel, "div", `Forfeit (${forfeit.kind}): ${forfeit.detail}`, "note");
    if (frame.hands[number].length) {
      const hand = panel.appendChild(document.createElementNS(byId("board").namespaceURI, "svg"));
      hand.classList.add("picture");
      paint(hand, seat.box, frame.hands[number]);
    }
  });
}

function goTo(wanted) {
  const { game, film } = shown;
  const ply = (shown.ply = Math.max(0, Math.min(wanted, film.plies.length)));
  const ended = ply === film.plies.length;
  const move = film.plies[ply - 1];
  paint(byId("board"), shown.zoom || film.frames[ply].box, film.frames[ply].table);
  byId("board").style.cursor = shown.zoom ? "zoom-out" : "zoom-in";
  showSeats(film.frames[ply], ended);
  const how = move && (move.source === "engine" ? `${move.think_ms} ms` : move.source);
  byId("move").textContent = move ? `${game.seats[move.seat][0]} played ${move.move} (${how})` : "The start";
  byId("info").textContent = move && move.info ? "info " + move.info : "";
  byId("ending").textContent = ended ? `Game over: ${game.reason}` : "";
  byId("slider").value = ply;
  byId("counter").textContent = `${ply} / ${film.plies.length}`;
  if (ended) autoplay(false);
}

function autoplay(on) {
  clearInterval(timer);
  timer = on ? setInterval(() => goTo(shown.ply + 1), STEP_MS) : null;
  byId("auto").textContent = on ? "Pause" : "Play";
}

const actions = {
  first: () => goTo(0),
  back: () => goTo(shown.ply - 1),
  auto: () => autoplay(timer === null),
  forward: () => goTo(shown.ply + 1),
  last: () => goTo(Infinity),
  close: () => byId("replay").close(),
};
const keys = { Home: "first", ArrowLeft: "back", " ": "auto", ArrowRight: "forward", End: "last" };
for (const [id, action] of Object.entries(actions)) byId(id).onclick = action;
document.onkeydown = (event) => {
  if (byId("replay").open && event.key in keys) {
    event.preventDefault();
    actions[keys[event.key]]();
  }
};
byId("board").onclick = (event) => {
  const board = byId("board");
  const at = new DOMPoint(event.clientX, event.clientY).matrixTransform(board.getScreenCTM().inverse());
  const [width, height] = [board.viewBox.baseVal.width / ZOOM, board.viewBox.baseVal.height / ZOOM];
  shown.zoom = shown.zoom ? null : `${at.x - width / 2} ${at.y - height / 2} ${width} ${height}`;
  goTo(shown.ply);
};
byId("slider").oninput = () => goTo(Number(byId("slider").value));
byId("replay").onclose = () => {
  autoplay(false);
  history.replaceState(null, "", "#games");
};
byId("filter").oninput = byId("only-replays").onchange = listGames;
window.onhashchange = () => {
  const game = data.games.find((entry) => "#" + entry.id === location.hash && entry.id in data.films);
  if (game) openReplay(game);
};
byId("only-replays").checked = Object.keys(data.films).length > 0;
listGames();
window.onhashchange();
