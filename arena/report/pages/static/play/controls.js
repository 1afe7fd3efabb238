// The buttons beside the table. The tools never change places, so a double click cannot reach another one.
import { h, picture } from "dom";
import { start } from "play/menu";
import { rulesButton } from "play/rules";

const button = (id, title, onclick, enabled = true) => h("button", { id, type: "button", onclick, disabled: !enabled }, title);

export function tools(sitting) {
  const { choices, ending, may_undo, position } = sitting.shown;
  return h("div.fields", { id: "tools" },
    rulesButton(position.game, sitting.key),
    button("hint", "Hint", () => sitting.hint(), choices?.may_hint ?? false),
    button("zoom", "Zoom", () => sitting.enlarge(), position.table),
    button("undo", "Undo", () => sitting.send("undo"), may_undo),
    button("resign", "Resign", () => sitting.doubt(true), !ending),
  );
}

function moveButtons(sitting) {
  const { choice, hinted } = sitting;
  const offered = (title, onclick, pressed) => h("button.move", { key: title, onclick, "aria-pressed": `${pressed}` }, title);
  if (!choice.clickable) return choice.paths.map(({ move, name }) => offered(name, () => sitting.send("move", { move }), move === hinted?.move));
  const isChosen = ({ label }) => [...choice.made, ...(hinted?.steps ?? [])].some((step) => step.label === label);
  const { held, ways } = choice.turns() ?? {};
  return [
    held && button("turn", [held.preview && picture(held.preview, { "aria-label": held.label }), " Turn"], () => sitting.turn(), ways.length > 1),
    choice.clicks().filter(({ step }) => step.kind === "button").map((offer) => offered(offer.step.label, () => sitting.take(offer), isChosen(offer.step))),
    choice.made.length > 0 && button("put-back", "Put back", () => sitting.putBack(0)),
  ];
}

/** What there is to decide just now. */
export function decisions(sitting) {
  const { ending, sequels } = sitting.shown;
  const resigning = () => [button("play-on", "Play on", () => sitting.doubt(false)), button("give-up", "Yes, resign", () => sitting.send("resign"))];
  const goingOn = () => sequels.map(({ title, wish }) => h("button", { key: title, onclick: () => start(wish) }, title));
  if (ending) return h("div.fields", { id: "choices" }, goingOn(), h("a", { href: "#play" }, "New game"));
  return h("div.fields", { id: "choices" }, sitting.resigning ? resigning() : moveButtons(sitting));
}

export function typing(sitting) {
  const { paths } = sitting.choice;
  const onsubmit = async (event) => {
    event.preventDefault();
    const box = event.target.elements.typed;
    const move = paths.find(({ name }) => name === box.value.trim())?.move ?? box.value;
    if (await sitting.send("move", { move })) box.value = "";
  };
  return h("form.fields", { id: "typing", onsubmit },
    h("input", { id: "typed", list: "legal", placeholder: "Or type a move", "aria-label": "A move", autocomplete: "off" }),
    h("datalist", { id: "legal" }, paths.map(({ name }) => h("option", { value: name }))),
    h("button", "Play it"),
  );
}
