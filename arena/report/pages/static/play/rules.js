// A game's rules, over the page, so that the game stays as it is.
import { ask } from "connection";
import { h, say } from "dom";

async function showRules(game, key) {
  const { html } = await ask("play/rules", { game, key });
  const text = h("article.scroll", { tabindex: 0, autofocus: true });
  text.innerHTML = html; // the server has escaped all that the game's author wrote
  const dialog = h("dialog.rules", { "aria-label": "The rules", onclose: () => dialog.remove() },
    h("button", { type: "button", onclick: () => dialog.close() }, "Close"), text);
  document.getElementById("view").append(dialog);
  dialog.showModal();
}

/** With the key of a game that is being played, the rules are those for its options. */
export const rulesButton = (game, key = "") =>
  h("button", { id: "rules", type: "button", onclick: () => showRules(game, key).catch((error) => say(error.message)) }, "Rules");
