// The run's own page: a column of sections, laid out once and then kept fresh.
import { byId, h, hint, update } from "dom";
import { showEntrant } from "entrant";
import { gamesSection, listGames } from "games";
import { sections } from "overview";
import { data, known, ownEntrant, run, source, watch } from "source";
import { oneAtATime } from "steady";
import { table } from "tables";

const section = ({ id, title, contents }) => h("section", { id }, h("h2", title), contents);

const showTimeUse = oneAtATime(async () => {
  if (byId("time-details").open) update(byId("time-use"), table(await source.timeUse()));
});

export function layOut() {
  const timeUse = h("details", { id: "time-details", open: !data.served, ontoggle: showTimeUse },
    h("summary", "The time that each engine was charged"), h("div", { id: "time-use" }));
  update(byId("run"),
    ownEntrant && section({ id: "you", title: ownEntrant, contents: [h("div", { id: "answers" }), h("div", { id: "own" })] }),
    h("div", { id: "summary" }),
    section({ id: "games", title: "Games", contents: gamesSection() }),
    section({ id: "time", title: "Time use", contents: timeUse }),
  );
}

export function drawSections() {
  update(byId("summary"), run.overview ? sections(run.overview).map(section) : hint("Working out the standings..."));
}

/** Keeps the parts that are asked for fresh until the signal is aborted. It resolves once all is drawn. */
export async function showSummary(signal) {
  const ask = () => Promise.all([listGames(), showTimeUse()]);
  const own = ownEntrant && showEntrant(ownEntrant, byId("answers"), byId("own"), signal);
  watch(["overview"], ask, signal);
  await Promise.all([own, ask(), known("overview")]);
}
