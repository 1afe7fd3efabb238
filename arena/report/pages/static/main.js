// Puts the page together.
import { byId, h } from "dom";
import { showEntrant } from "entrant";
import { drawHeading } from "heading";
import { openReplay } from "replay";
import { startRouting } from "router";
import { data, known, run, unpack, watch } from "source";
import { drawSections, layOut, showSummary } from "summary";

const live = data.served && (await import("live"));

function showEntrantView(name, view, signal) {
  view.append(h("h2.name", name), h("div", { id: "entrant" }, h("div"), h("div")));
  return showEntrant(name, ...byId("entrant").children, signal);
}

function viewOf(name) {
  if (name === "engine" && run.heading) return { kind: "engine", show: showEntrantView };
  return live?.viewOf(name) ?? { kind: "run", show: (_argument, _view, signal) => showSummary(signal) };
}

const heading = () => drawHeading(live?.links() ?? []);

function drawRun() {
  layOut();
  live?.layOut();
  drawSections();
  heading();
  watch(["overview"], drawSections);
}

if (data.only_replay) {
  openReplay(await unpack(data.only_replay), 0, () => {}, null);
} else if (live) {
  live.connect();
  heading();
  const route = startRouting(viewOf);
  watch(["runs"], heading);
  await known("heading");
  drawRun();
  watch(["heading", "overview", "boards"], heading);
  route();
} else {
  drawRun();
  startRouting(viewOf);
}
