// How a person's game looks.
import { emblem, scoreStrip } from "board";
import { h, hint, picture } from "dom";
import { decisions, tools, typing } from "play/controls";
import { area } from "play/spots";

function status({ shown, choice, remark, waiting }) {
  const { moves, seats, seat } = shown.position;
  const [mover, move] = moves.at(-1) ?? [];
  const others = seats.length > 1 && !waiting ? "The others are thinking..." : "One moment...";
  return h("div", { id: "status", role: "status" },
    remark ? h("p.remark", remark) : h("p", move && [mover !== seat && emblem(seats[mover]), `${seats[mover].name} played ${move}.`]),
    h("p", { id: "prompt" }, shown.ending || (shown.choices && !waiting ? choice.prompt() : others)),
  );
}

function felt(sitting) {
  const { table, text } = sitting.shown.position;
  const style = `width:${100 * sitting.zoom}%;height:${100 * sitting.zoom}%`;
  return h("div.felt.scroll", { id: "felt" },
    table ? area(sitting, "table", table, { id: "table", style, "aria-label": "The table" }) : h("pre", { id: "table-text" }, text));
}

function howToType({ paths }, notation) {
  const named = paths.find(({ move, name }) => move !== name);
  return named ? `Type a move's name, such as "${named.name}", or the number that bots use for it, here ${named.move}.` : notation;
}

function record({ wiped, seats, seat, moves, moves_made, forfeits, notation }, choice) {
  const first = moves_made - moves.length + 1;
  const hands = seats.filter((other, number) => number !== seat && other.hand.svg);
  return [
    h("div", { id: "wiped" }, wiped && [hint("The board before this one, as it ended:"), picture(wiped, { "aria-label": "The board before it was wiped" })]),
    h("div", { id: "other-hands" }, hands.map((other) => h("div.hand", emblem(other), picture(other.hand, { "aria-label": `The hand of ${other.name}` })))),
    h("div", { id: "play-notes" }, forfeits.map((text) => h("p.note", text)), h("details.hint", h("summary", "How to type a move"), howToType(choice, notation))),
    h("ol.moves", { id: "play-moves" }, moves.map(([mover, move], place) => h("li", { key: `${first + place}` }, h("span.hint", `${first + place}`), emblem(seats[mover]), move))),
  ];
}

export function layout(sitting) {
  const { position, choices } = sitting.shown;
  const { seats, seat } = position;
  const scored = seats.some(({ score }) => score);
  return [
    h("p", { id: "goal" }, !position.goal.startsWith(position.title) && [h("b", position.title), ": "], position.goal),
    h("div.state",
      h("div.strip", { id: "play-seats" }, scoreStrip(seats, choices ? seat : null, scored, (number) => (seats[number].partner ? "your partner" : ""))),
      status(sitting)),
    felt(sitting),
    h("div.side",
      h("div", { id: "own-hand" }, seats[seat].hand.svg && area(sitting, "hand", seats[seat].hand, { "aria-label": "Your hand" })),
      tools(sitting),
      decisions(sitting),
      typing(sitting),
      record(position, sitting.choice)),
  ];
}
