// Tables, each with the meaning of its columns below it.
import { h, hint, notes } from "dom";
import { intervalAxis, intervalBar } from "charts";
import { entrants, ownEntrant, run, source } from "source";

const MEANINGS = {
  elo: "Elo is the rating: a lead of 200 means about 76% of the points.",
  low: "Low and high are its 95% interval.",
  points: "Points are 1 for a win and a half for a draw; at a larger table, the share of the other sides beaten.",
  share: "Share is the points per game.",
  los: "LOS is the likelihood of being stronger than the next row.",
  score: "Score is the sum of points; in a Swiss each round is worth at most 1, and a bye a half.",
  buchholz: "Buchholz, the first tie-break, is the sum of the opponents' scores.",
  sonneborn_berger: "Sonneborn-Berger is the sum of the opponents' scores, each weighted by the result against it.",
  rounds: "Rounds is how far it got.",
  byes: "A bye is a round without an opponent.",
  payoff: "Payoff is the mean score of a game.",
  mean: "Mean is the average score of a game.",
  total: "Total is the sum of its scores, such as the chips won in all.",
  forfeits: "A forfeit is a game lost by a fault or by resigning.",
};
// With payoffs, "score" is only ever what a game pays, so the standings speak of points.
const PAYOFF_MEANINGS = {
  ...MEANINGS,
  points: "A game's points are its score, scaled to lie between 0 and 1.",
  score: "A game's points are its score, scaled to lie between 0 and 1. In a Swiss each round is worth at most 1, and a bye the round's mean.",
  buchholz: MEANINGS.buchholz.replace("scores", "points"),
  sonneborn_berger: MEANINGS.sonneborn_berger.replace("scores", "points"),
};
const TITLES = { elo: "Elo", los: "LOS", sonneborn_berger: "Sonneborn-Berger", buchholz: "Buchholz" };

/** A link, if there is a page to go to. */
export function engineLink(name) {
  const entrant = entrants().get(name) ?? name;
  if (entrant === ownEntrant) return h("a.own", { href: "#you" }, name);
  return source.hasPage(entrant) ? h("a", { href: `#engine/${encodeURIComponent(entrant)}` }, name) : h("span.engine", name);
}

/** `extra` gives one more cell for the heading, with no row, and for each row. */
export function table({ columns, rows }, extra = () => null) {
  const cell = (tag, { name, numeric }, contents) => h(numeric ? tag : `${tag}.text`, { "data-column": name }, contents);
  const named = (column, text) => (["engine", "opponent"].includes(column.name) ? engineLink(text) : text);
  const [meanings, renamed] = run.overview?.payoffs ? [PAYOFF_MEANINGS, { ...TITLES, score: "points" }] : [MEANINGS, TITLES];
  const titles = columns.map((column) => cell("th", column, renamed[column.name] ?? column.name.replaceAll("_", " ")));
  const body = rows.map((row, number) => h("tr", { key: `${row.engine ?? row.opponent ?? row.version} ${row.label ?? ""}` },
    columns.map((column) => cell("td", column, named(column, row[column.name]))), extra(number)));
  return [
    h("div.scroll", { tabindex: 0 }, h("table", h("thead", h("tr", titles, extra())), h("tbody", body))),
    hint(columns.map(({ name }) => meanings[name]).filter(Boolean).join(" ")),
  ];
}

export function ratingsTable(ratings) {
  const range = [Math.min(...ratings.intervals.map(({ low }) => low)), Math.max(...ratings.intervals.map(({ high }) => high))];
  const plot = (row) => (row == null ? h("th.plot", intervalAxis(range)) : h("td.plot", intervalBar(ratings.intervals[row], range)));
  return [ratings.rows.length > 0 && table(ratings, plot), notes(ratings.notes)];
}

export function crosstable({ names, cells, of }) {
  const cell = (result) => {
    if (!result) return h("td");
    const { percent: share, games, payoff: [mean, low, high] } = result;
    const tint = `background:rgba(${share > 50 ? "86,180,233" : "230,159,0"},${Math.abs(share - 50) / 70})`;
    return h("td", { style: tint }, mean ? [mean, h("small", `${low} to ${high}`)] : `${share}`, h("small", `${games}`));
  };
  return [
    hint(
      cells.flat().some((result) => result?.payoff.length)
        ? "The mean score of each row in its games with each column, and below it the 95% interval and the number of their meetings. Blue is ahead of that opponent, and orange behind."
        : "The percentage of the points that each row scored against each column, and below it the number of their meetings. Blue is above half, and orange below.",
      names.length < of && ` Only the top ${names.length} are shown.`,
    ),
    h("div.scroll", { tabindex: 0 }, h("table.heat",
      h("thead", h("tr", h("th"), names.map((name, place) => h("th", { title: name }, `${place + 1}`)))),
      h("tbody", names.map((name, row) => h("tr", { key: name }, h("td.text", `${row + 1}. `, engineLink(name)), cells[row].map(cell)))),
    )),
  ];
}
