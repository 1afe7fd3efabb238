// The form on an entrant's private link. It posts to the link itself, as curl does, and shows the answer's text.
import { h, hint } from "dom";
import { run, watch } from "source";

const NO_ANSWER = "The server did not answer, so the file may not have arrived. Try again.";

export function handInForm() {
  const button = h("button", "Hand in");
  const answer = h("p", { id: "handed-in", role: "status" });
  async function send(event) {
    event.preventDefault();
    button.disabled = true;
    answer.className = "";
    answer.textContent = "Sending...";
    const response = await fetch(location.pathname, { method: "POST", body: new FormData(form) }).catch(() => null);
    const isOurs = response?.headers.get("content-type")?.startsWith("text/plain"); // and not a proxy's error page
    const proxys = response && `The file was not taken: the server said ${response.status} ${response.statusText}`;
    answer.textContent = isOurs ? (await response.text().catch(() => NO_ANSWER)).split("\n")[0] : (proxys ?? NO_ANSWER);
    answer.className = response?.ok ? "" : "note";
    if (response?.ok) form.reset();
    button.disabled = false;
  }
  const file = h("input", { type: "file", name: "file", required: true, "aria-label": "The file to hand in" });
  const terms = hint();
  const form = h("form.hand-in", { id: "hand-in", onsubmit: send }, h("div.fields", file, button), terms, answer);
  function showTerms() {
    form.hidden = !run.link?.terms;
    if (answer.className && terms.textContent !== run.link?.terms) answer.textContent = answer.className = ""; // a refusal under the old terms
    terms.textContent = run.link?.terms ?? "";
  }
  watch(["link"], showTerms);
  showTerms();
  return form;
}
