// The sections that sum a run up.
import { lineChart } from "charts";
import { count, h, hint, notes } from "dom";
import { forfeitList } from "evidence";
import { data, ownEntrant } from "source";
import { crosstable, engineLink, ratingsTable, table } from "tables";

export function result({ headline, figures, lines, advice, charts }) {
  const chart = ({ title, points, marks }) =>
    h("figure", { key: title }, h("figcaption", `${title}, deal by deal`), lineChart([{ points }], { label: title, marks }));
  return [
    h("p.line", h("b", headline)),
    lines.map((line) => h("p.line", line)),
    figures.length > 0 && [
      h("dl.figures", figures.map(({ name, value }) => [h("dt", name), h("dd", value)])),
      hint(figures.map((figure) => figure.meaning).join(" ")),
    ],
    advice.length > 0 && h("pre.advice", advice.join("\n")),
    h("div.cards", charts.map(chart)),
  ];
}

export function round({ number, pairings }) {
  const seat = (at, name, place) =>
    h(place < at.through ? "div.through" : "div", engineLink(name), h("span", at.shares[place] == null ? "" : `${Math.round(100 * at.shares[place])}%`));
  const card = (at) =>
    h("div.pairing", { key: at.engines.toSorted().join() }, at.engines.map((name, place) => seat(at, name, place)), at.remark && h("div.hint", at.remark));
  return h("div.round", { key: `${number}` }, h("h3", `Round ${number}`), h("div.pairings", pairings.map(card)));
}

function rounds(played) {
  const isBracket = played.some(({ pairings }) => pairings.some((at) => at.through));
  return [
    hint("Each table, with every engine's share of the points there.", isBracket && " Those in bold went through."),
    h("div.rounds.scroll", { tabindex: 0 }, played.map(round)),
  ];
}

function standings(overview) {
  const remark = ({ text, more }) => (more ? h("details", { key: text }, h("summary", text), h("pre", more)) : h("p", { key: text }, `${text}.`));
  return [table(overview.standings), overview.remarks.map(remark)];
}

function label(played) {
  const facts = [count(played.players, "player"), `time ${played.time}`, played.options, played.openings && `openings: ${played.openings}`];
  return h("div", { key: played.label || played.title },
    h("h3", played.title, " ", h("span.hint", played.label)),
    hint(facts.filter(Boolean).join(", ")),
    played.ratings && ratingsTable(played.ratings),
    played.crosstable && crosstable(played.crosstable),
    played.seat_shares.length > 0 && h("p", "Points per game from ", played.seat_shares.map((share, seat) => `seat ${seat}: ${share}`).join(", "), "."),
  );
}

function labels(overview) {
  const odds = overview.own_times.map(({ engine, time }) => `${engine} has ${time}`);
  return [odds.length > 0 && h("p.note", `Time odds: ${odds.join(", ")}.`), overview.labels.map(label)];
}

function forfeits({ kinds, count: total, listed }) {
  return total ? [table(kinds), forfeitList(listed, total)] : h("p", "None.");
}

/** The run's sections that have anything to show: each has an id, a title and its contents. */
export function sections(overview) {
  const tables = {
    ratings: { id: "ratings", title: "Ratings", contents: [overview.labels.length > 1 && hint("Each game weighs the same."), ratingsTable(overview.ratings)] },
    standings: { id: "standings", title: "Standings", contents: standings(overview) },
  };
  const order = overview.shows.length ? new Set([...overview.shows, "ratings", "standings"]) : [];
  const [lead, ...rest] = [...order].map((name) => tables[name]);
  return [
    overview.result && { id: "result", title: "Result", contents: [result(overview.result), notes(overview.notes)] },
    lead,
    overview.payoffs && { id: "payoffs", title: "Payoffs", contents: [table(overview.payoffs), notes(overview.payoffs.notes)] },
    overview.rounds.length > 0 && { id: "rounds", title: "Rounds", contents: rounds(overview.rounds) },
    ...rest,
    lead && { id: "crosstable", title: "Crosstable", contents: crosstable(overview.crosstable) },
    { id: "by-game", title: "By game and seat", contents: labels(overview) },
    !ownEntrant && { id: "forfeits", title: data.engine ? `Forfeits of ${data.engine}` : "Forfeits", contents: forfeits(overview.forfeits) },
  ].filter(Boolean);
}
