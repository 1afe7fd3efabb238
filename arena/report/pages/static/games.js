// The list of games, and its filter.
import { byId, count, h, hint, update } from "dom";
import { readWords } from "filter";
import { data, entrants, gameId, hasReplay, ownEntrant, run, source } from "source";
import { keepRows, oneAtATime } from "steady";

const MAX_ROWS = 500;
const REPLAYS_FIRST = "replays first";

function gameRow(game) {
  const id = gameId(game.number);
  const seats = game.seats.map(({ engine, rank, score, forfeit }) => `${engine} (${score ? `score ${score}` : rank}${forfeit ? `, ${forfeit}` : ""})`);
  return h("tr", { key: id },
    h("td.text", hasReplay(game) ? h("a", { href: `#${id}`, title: id }, `Replay ${game.number}`) : `${game.number}`),
    h("td.text.wraps", seats.join(" · ")),
    h("td.text", game.title, game.label !== game.game && h("span.hint", ` ${game.label}`)),
    h("td", `${game.round}`),
    h("td", `${game.plies}`),
    h("td.text", game.reason),
  );
}

/** A table with another `key` is another list, and starts at its top. */
export function gameTable(games, key, id = null) {
  const ranked = games.some((game) => !game.seats[0].score);
  const titles = [h("th.text", "game"), h("th.text", ranked ? "seats (rank)" : "seats"), h("th.text", "of"), h("th", "round"), h("th", "plies"), h("th.text", "end")];
  return h("div.scroll.list", { key, tabindex: 0, onupdate: keepRows }, h("table", h("thead", h("tr", titles)), h("tbody", { id }, games.map(gameRow))));
}

const options = (values, chosen) => values.map((value) => h("option", { key: value, value, selected: value === chosen }, value || "any"));

// The filter is kept for this tab, so that a reload finds it again.
const filterKey = () => `filter ${run.heading.run_id}`;
const savedFilter = () => JSON.parse(sessionStorage.getItem(filterKey())) ?? { engine: data.served && ownEntrant };
const chosenFilter = () => Object.fromEntries([...new FormData(byId("filters"))].filter(([, value]) => value));

function changeFilter() {
  sessionStorage.setItem(filterKey(), JSON.stringify(chosenFilter()));
  return listGames();
}

function offerNames() {
  const { engine, opponent } = savedFilter();
  const inFile = data.games?.flatMap((game) => game.seats.map((seat) => entrants().get(seat.engine)));
  const own = data.served && ownEntrant;
  const names = ["", ...[...new Set([own, ...(inFile ?? entrants().values())])].filter(Boolean).sort((a, b) => a.localeCompare(b))];
  update(byId("filter-engine"), options(names, engine));
  update(byId("filter-opponent"), options(names, opponent));
}

export const listGames = oneAtATime(async () => {
  offerNames();
  const { text, ...chosen } = chosenFilter();
  const query = { ...chosen, ...readWords(text ?? "", entrants()) };
  const { games, more } = await source.games(query);
  const sorted = query.sort === REPLAYS_FIRST ? games.toSorted((a, b) => b.replay - a.replay) : games;
  const shown = sorted.slice(0, MAX_ROWS);
  update(byId("found"), gameTable(shown, JSON.stringify(query), "game-list"));
  byId("shown").textContent = more || games.length > shown.length ? `The first ${shown.length} that fit are shown.` : `${count(shown.length, "game")} shown.`;
});

function scope() {
  const { engine, label } = data;
  const replays = data.games.filter((game) => game.replay).length;
  return hint(
    `This file lists ${data.games.length.toLocaleString("en")} of the ${count(run.heading.games, "game")}`,
    engine && `, those of ${engine}`,
    label && `, in ${label}`,
    `, and replays ${replays}.`,
    replays < data.games.length && " They are the newest of each engine, with forfeits and losses first.",
  );
}

export function gamesSection() {
  const field = (title, control) => h("label", title, " ", control);
  const saved = savedFilter();
  return [
    !data.served && scope(),
    h("form.fields", { id: "filters", oninput: changeFilter, onsubmit: (event) => event.preventDefault() },
      h("input", { id: "filter", name: "text", type: "search", value: saved.text, placeholder: "Such as: mcts lost, or an id", "aria-label": "Filter" }),
      field("Engine", h("select", { id: "filter-engine", name: "engine" })),
      field("Result", h("select", { name: "result" }, options(["", "won", "drew", "lost"], saved.result))),
      field("Opponent", h("select", { id: "filter-opponent", name: "opponent" })),
      field("Round", h("input", { name: "round", type: "number", min: 1, value: saved.round })),
      field("Sort", h("select", { name: "sort" }, options([REPLAYS_FIRST, "newest", "oldest", "longest", "shortest"], saved.sort))),
      h("label", h("input", { name: "forfeit", type: "checkbox", checked: Boolean(saved.forfeit) }), " only forfeits"),
      !data.served && h("label", h("input", { name: "replay", type: "checkbox", checked: Boolean(saved.replay) }), " only with a replay"),
    ),
    h("p.hint", { id: "shown", role: "status" }),
    h("div", { id: "found" }),
    hint("Rank 1 is the winner, or all who drew. A ply is one move by one seat."),
  ];
}
