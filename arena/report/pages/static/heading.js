// The top of every view: the run's name, its progress, and the links.
import { byId, count, h, liveWords, update } from "dom";
import { run } from "source";

/** `more` are links beside those to the run's sections. */
export function drawHeading(more) {
  const { heading } = run;
  const sections = [...byId("run").querySelectorAll("section")];
  const links = sections.map((part) => ({ href: `#${part.id}`, title: part.id === "you" ? "Your entry" : (part.id === "boards" ? "Boards" : part.firstChild.textContent) }));
  document.title = `${heading?.name ?? "Runs"} - Hex Arena`;
  update(byId("heading"),
    h("h1", heading?.name ?? "Hex Arena"),
    heading && h("p", { id: "progress" }, `${heading.format}, ${count(heading.entrants, "engine")}, `,
      heading.finished ? heading.progress : liveWords(heading.progress, `${count(heading.games, "game")} when it was last seen`)),
    heading?.total > 0 && h("progress", { value: heading.games, max: heading.total, "aria-label": "Games played" }),
    h("nav", [...links, ...more].map(({ href, title }) => h("a", { key: href, href }, title))),
  );
}
