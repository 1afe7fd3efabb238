// What a replay, a live board and a person's game show alike.
import { h } from "dom";

const ZOOM = 2.5;
const SET_APART = "border-left:1px solid var(--muted);padding-left:0.4em"; // a name may end in a number too

export const emblem = (seat) => h("span.emblem", { style: `color:${seat.colour}` }, seat.symbol);

/** Every seat with its score, in one strip that stays in view. */
export function scoreStrip(seats, mover, scored, remark = () => "") {
  return seats.map((seat, number) => h(number === mover ? "span.seat.to-move" : "span.seat",
    emblem(seat),
    h("b", seat.name),
    scored && h("span.score", { title: "Score", style: SET_APART }, `${Number.isInteger(seat.score) ? seat.score : Number(seat.score.toPrecision(4))}`),
    h("span.hint", remark(number)),
  ));
}

/** The part of a picture round a click, as a view box. */
export function zoomedBox(svg, event) {
  const at = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
  const [width, height] = [svg.viewBox.baseVal.width / ZOOM, svg.viewBox.baseVal.height / ZOOM];
  return `${at.x - width / 2} ${at.y - height / 2} ${width} ${height}`;
}

/** Scroll a list to one of its items, and nothing round it. */
export function reveal(list, item) {
  if (item) list.scrollTop = item.offsetTop - list.clientHeight / 2;
}
