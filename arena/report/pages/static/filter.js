// Reads what is typed in the search box, and finds games in a file's own list. The server has results/search.py.
const RESULT_WORDS = { won: "won", win: "won", lost: "lost", loss: "lost", drew: "drew", draw: "drew", drawn: "drew" };
const FORFEITS = ["time", "illegal", "crash", "stall", "memory", "resign"];
const ORDERS = {
  newest: (a, b) => b.number - a.number,
  oldest: (a, b) => a.number - b.number,
  "replays first": (a, b) => a.number - b.number, // the list then lifts those with a replay
  longest: (a, b) => b.plies - a.plies,
  shortest: (a, b) => a.plies - b.plies,
};

export const GAME_ID = /^([0-9a-f]{8}-\d+|d[0-9a-f]{16}-\d+)$/;

/** Without letter case or accents. */
const plain = (text) => text.normalize("NFKD").replaceAll(/\p{M}/gu, "").toLowerCase();
const split = (text) => plain(text).split(/\s+/).filter((word) => word && word !== "·");

/** The words of a text. A name with spaces counts as one word. */
function wordsOf(text, names) {
  const [left, words, phrases] = [split(text), [], names.map(split)];
  while (left.length) {
    const lengths = phrases.filter((parts) => parts.every((part, place) => part === left[place])).map((parts) => parts.length);
    words.push(left.splice(0, Math.max(1, ...lengths)).join(" "));
  }
  return words;
}

/** Typed words, as far as they name an id, a result or an engine, and the rest as `words`. */
export function readWords(text, entrants) {
  const names = [...new Set([...entrants].flat())];
  const [query, rest, words] = [{}, [], wordsOf(text, names)];
  const isAlone = words.filter((word) => word !== "replay").length === 1;
  for (const word of words) {
    const name = names.find((known) => split(known).join(" ") === word);
    if (name && !query.opponent) query[query.engine ? "opponent" : "engine"] = name;
    else if (GAME_ID.test(word) || (isAlone && /^[-#]?\d+$/.test(word))) query.id = word.replace(/^[-#]/, "");
    else if (Object.hasOwn(RESULT_WORDS, word)) query.result = RESULT_WORDS[word];
    else if (/^forfeits?$/.test(word)) query.forfeit = "1";
    else if (word === "replay") query.replay = "1";
    else rest.push(word);
  }
  // Somebody loses nearly every game, so beside a result or a forfeit, a part of one name means that engine.
  const meant = [...entrants.values()].filter((name) => rest.some((word) => plain(name).includes(word)));
  const isOwnFate = query.result || query.forfeit || rest.some((word) => FORFEITS.includes(word));
  if (isOwnFate && !query.engine && new Set(meant).size === 1) query.engine = meant[0];
  return { ...query, words: rest.join(" ") };
}

export function filtered(games, query, runId, entrants) {
  if (query.id) return games.filter((game) => [`${game.number}`, `${runId}-${game.number}`, game.name].includes(query.id));
  const words = split(query.words ?? "");
  const is = (name, { engine }) => engine === name || entrants.get(engine) === name;
  const isMeant = (seat) => !query.engine || is(query.engine, seat);
  const isOwn = (seat) => isMeant(seat) && (!query.result || seat.result === query.result) && (!query.forfeit || seat.forfeit);
  const says = (game) => plain([game.title, game.game, game.label, game.reason, ...game.seats.flatMap((seat) => [seat.engine, isMeant(seat) ? seat.forfeit : ""])].join(" "));
  const fits = (game) =>
    game.seats.some(isOwn) &&
    (!query.opponent || game.seats.some((seat) => is(query.opponent, seat))) &&
    (!query.round || game.round === Number(query.round)) &&
    (!query.replay || game.replay) &&
    words.every((word) => says(game).includes(word));
  return games.filter(fits).sort(ORDERS[query.sort] ?? ORDERS.newest);
}
