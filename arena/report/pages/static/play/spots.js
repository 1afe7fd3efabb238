// The table and the hand, with the spots on them that take a click.
import { h, picture } from "dom";
import { placeOf } from "play/steps";

const FEW_SPOTS = 30; // so few are marked boldly
const SMALL_RADIUS = 0.5; // many rings so small would hide the board, so these get a dot

function spot(step, classes, act) {
  const onkeydown = (event) => {
    if (![" ", "Enter"].includes(event.key)) return;
    event.preventDefault();
    act();
  };
  const open = classes.startsWith("open");
  const element = h(`g.spot.${classes}`, { key: placeOf(step), role: "button", tabindex: open && classes !== "open.twin" && 0, "aria-label": step.label, onclick: act, onkeydown });
  if (step.preview && step.kind === "table" && classes !== "refused") element.appendChild(h("g.preview")).innerHTML = step.preview.svg;
  const [x, y] = step.at;
  if (open && (step.dotted || step.radius < SMALL_RADIUS)) element.append(h("line.dot", { x1: x, x2: x, y1: y, y2: y }));
  element.append(h("circle", { cx: x, cy: y, r: step.radius }));
  return element;
}

/** A picture, with the spots of one kind of step. Each is open, made or refused. */
export function area(sitting, kind, drawn, attributes) {
  const { choice, hinted } = sitting;
  const spots = new Map();
  const put = (step, classes, act) => step.kind === kind && spots.set(placeOf(step), spot(step, classes, act));
  const isHinted = (step) => hinted?.steps.length && placeOf(hinted.steps.at(-1)) === placeOf(step);
  const offers = choice.clicks();
  // A twin that previews its move needs no mark of its own.
  const next = offers.filter(({ depth, twin, step }) => depth === choice.made.length && !(twin && step.preview));
  for (const step of choice.spots) put(step, "refused", () => sitting.askWhy(step));
  for (const offer of offers) if (!next.includes(offer)) put(offer.step, offer.twin ? "open.twin" : "open.other", () => sitting.take(offer));
  choice.made.forEach((step, depth) => put(step, "made", () => sitting.putBack(depth)));
  for (const offer of next) put(offer.step, `open.next${isHinted(offer.step) ? ".hinted" : ""}`, () => sitting.take(offer));
  const element = picture(drawn, { role: "group", ...attributes });
  element.classList.toggle("few", next.filter(({ step }) => step.kind === kind).length <= FEW_SPOTS);
  element.append(h("g", { key: "spots" }, [...spots.values()]));
  return element;
}
