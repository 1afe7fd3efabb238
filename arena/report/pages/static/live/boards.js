// The boards that are being played.
import { scoreStrip } from "board";
import { h, liveWords, picture, update } from "dom";
import { run, watch } from "source";

function card(board, place) {
  const caption = board.id
    ? [h("a", { href: `#${board.id}` }, "Replay"), ` ${board.title}. ${board.ending}`]
    : [board.title, board.last && `, last move ${board.last}`];
  return h("figure", { key: `${place}` },
    h("div.strip", scoreStrip(board.seats, board.mover, board.seats.some((seat) => seat.score))),
    picture(board, { "aria-label": "The position" }),
    h("figcaption", caption),
  );
}

export const boardCards = (most) => h("div.cards.boards", run.boards?.boards.slice(0, most).map(card));

export function followBoards(element) {
  const draw = () => update(element, run.boards?.boards.length > 0 &&
    h("section", { id: "boards" }, h("h2", run.boards.live ? liveWords("Being played", "Last seen") : "Latest games"), boardCards()));
  watch(["boards"], draw);
  draw();
}
