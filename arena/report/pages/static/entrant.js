// One entrant's page, which is also its feedback: its place, versions, ratings, forfeits and losses.
import { lineChart } from "charts";
import { h, hint, update } from "dom";
import { evidence, forfeitList, tail, whereForfeited } from "evidence";
import { gameTable } from "games";
import { gameId, ownEntrant, source, watch } from "source";
import { keepOpened, oneAtATime } from "steady";
import { ratingsTable, table } from "tables";

const MAX_LOSSES = 30;

const part = (title, ...contents) => h("div", { key: title }, h("h2", title), contents);
const colour = (version) => `hsl(${(200 + 137.5 * (version.version - 1)) % 360} 70% 45%)`;

function programFacts(program) {
  const fact = (title, text) => text && [h("dt", title), h("dd", h("code", text))];
  return [
    program.problem && h("pre.note", program.problem),
    h("dl",
      fact("Handed in as", program.source),
      fact("Kept in", program.copy),
      fact("Commit", program.commit),
      fact("Built with", program.build),
      fact("Run with", program.command),
      fact("Left out", program.left_out.join(", ")),
    ),
    program.build_log && h("details", { key: "log" }, h("summary", "Build log"), h("pre", program.build_log)),
  ];
}

function versionDetails(version, open) {
  const facts = [version.status, version.time && `time ${version.time}`, version.added && `added ${new Date(1000 * version.added).toLocaleString()}`];
  return h("details.version", { key: version.name, open },
    h("summary", h("b", version.name), " ", h("span.hint", facts.filter(Boolean).join(", "))),
    version.program && programFacts(version.program),
    version.opponents && h("details", { key: "opponents" }, h("summary", "Opponents"), table(version.opponents)),
  );
}

function ratings(versions) {
  const whole = (value) => `${value}`;
  const rows = versions.map(({ name, games, rating }) => ({ version: name, elo: whole(rating.elo), low: whole(rating.low), high: whole(rating.high), games: `${games}` }));
  const columns = Object.keys(rows[0]).map((name) => ({ name, numeric: name !== "version" }));
  const charted = versions.filter((version) => version.course.length);
  return [
    ratingsTable({ columns, rows, intervals: versions.map((version) => version.rating), notes: [] }),
    charted.length > 0 && [
      lineChart(charted.map((version) => ({ points: version.course, colour: colour(version) })), { label: "Rating over time" }),
      h("p.legend", charted.map((version) => h("span", h("span", { style: `color:${colour(version)}` }, "● "), version.name))),
      hint("A line for each version: the Elo that its results up to that game of the run are worth, at its opponents' present ratings."),
    ],
  ];
}

function outputList(outputs) {
  const item = ({ number, engine, stderr }) => h("details", { key: `${number}` }, h("summary", `${engine}, in game ${gameId(number)}`), tail(stderr));
  return h("div.forfeits", { onupdate: keepOpened }, outputs.map(item));
}

/** The three things that its author asks first. `waiting` tells of a hand-in that is not yet built. */
function answers({ hand_in, refusal, standing, trouble, forfeit }, waiting) {
  const answer = (title, isBad, ...contents) => h(isBad ? "div.answer.note" : "div.answer", { key: title }, h("h3", title), contents);
  return [
    (waiting || hand_in) && answer("The last hand-in", refusal && !waiting, h("p", waiting || hand_in), !waiting && refusal && h("pre", refusal)),
    standing && answer("Where it stands", false, h("p", standing)),
    trouble && answer("What went wrong", forfeit, h("p", trouble, forfeit && [" The latest was: ", whereForfeited(forfeit), "."]),
      forfeit && evidence({ ...forfeit, traffic: "" })),
  ];
}

function mark(row, baselines) {
  const against = ([name, games]) => h("details", { key: name }, h("summary", `The games behind vs_${name}`), gameTable(games, name));
  return [
    h("dl", Object.entries(row).map(([name, value]) => [h("dt", name), h("dd", value)])),
    hint("This is its row in the organiser's marks. The true place lies between best and worst 95 times in 100.",
      Object.keys(baselines).length > 0 && " Each vs is the share of the points against that baseline, with its 95% interval."),
    Object.entries(baselines).map(against),
  ];
}

const countAll = ({ columns, rows }) => rows.reduce((sum, row) => columns.slice(1).reduce((own, { name }) => own + Number(row[name]), sum), 0);

function contents({ entrant, forfeits }, losses) {
  const versions = entrant.versions.toReversed();
  const rated = versions.filter((version) => version.rating);
  return [
    entrant.mark.hash && part("Mark", mark(entrant.mark, entrant.baselines)),
    part("Versions", versions.map((version, age) => versionDetails(version, age === 0 || version.status === "active"))),
    forfeits.length > 0 && part("Forfeits", table(entrant.forfeits), forfeitList(forfeits, countAll(entrant.forfeits))),
    rated.length > 0 && part(rated.length > 1 ? "Rating over versions" : "Rating", ratings(rated)),
    rated.length > 0 && part("Latest losses", losses.length ? gameTable(losses.slice(0, MAX_LOSSES), "losses") : h("p", "None.")),
    entrant.outputs.length > 0 && part("What it wrote to stderr in those losses", outputList(entrant.outputs)),
  ];
}

/** Draws the entrant into `top` and `rest`, and keeps it fresh until the signal is aborted. */
export function showEntrant(name, top, rest, signal) {
  const draw = oneAtATime(async () => {
    const found = await source.entrant(name);
    const lost = found.entrant && (await source.games({ engine: name, result: "lost", few: "1" }));
    const missing = name === ownEntrant ? "Nothing has been taken in yet." : `There is no page for ${name} here.`;
    if (signal.aborted) return;
    update(top, answers(found.entrant?.answers ?? {}, found.waiting));
    update(rest, found.entrant ? contents(found, lost.games) : h("p", missing));
  }, signal);
  watch(["overview", "revision", "link"], draw, signal);
  return draw();
}
