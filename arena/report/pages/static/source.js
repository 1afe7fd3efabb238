// Where documents come from: the file itself, or the server. documents.py says what is in them.
import { ask } from "connection";
import { byId } from "dom";
import { filtered } from "filter";

export const data = JSON.parse(byId("data").textContent);

/** The entrant whose feedback this page is, if it is anyone's. */
export const ownEntrant = data.entrant ?? data.served?.entrant;

/** What is known just now. On a served page it changes through `learn`. */
export const run = { heading: data.heading, overview: data.overview, boards: null, runs: null, revision: null, link: null };

const news = new EventTarget();

export function learn(topic, value) {
  run[topic] = value;
  news.dispatchEvent(new Event(topic));
}

/** Calls `act` whenever one of these parts of `run` is new, until the signal is aborted. */
export function watch(topics, act, signal) {
  for (const topic of topics) news.addEventListener(topic, () => act(), { signal });
}

/** Resolves once that part of `run` is there. */
export const known = (topic) => run[topic] ?? new Promise((resolve) => news.addEventListener(topic, resolve, { once: true }));

const entrantsByOverview = new WeakMap();

/** Each engine's entrant, by the engine's name. */
export function entrants() {
  const { overview } = run;
  if (!overview) return new Map();
  if (!entrantsByOverview.has(overview)) entrantsByOverview.set(overview, new Map(overview.engines.map(({ name, entrant }) => [name, entrant])));
  return entrantsByOverview.get(overview);
}

/** Whether a listed game or forfeit can be replayed here. A file holds only some of the replays. */
export const hasReplay = ({ number, replay }) => (data.served ? replay : number in data.replays);
export const gameId = (number) => `${run.heading.run_id}-${number}`;

export function unpack(base64) {
  const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

const held = new Map(data.entrants?.map((entrant) => [entrant.name, entrant]));
const find = (query) => filtered(data.games, query, run.heading.run_id, entrants());

const packed = {
  hasPage: (name) => held.has(name),
  games: async (query) => ({ games: find(query), more: false }),
  entrant: async (name) => ({
    entrant: held.get(name),
    forfeits: run.overview.forfeits.listed.filter((forfeit) => entrants().get(forfeit.engine) === name),
  }),
  timeUse: async () => data.time_use,
  async replay(id) {
    const [game] = find({ id });
    if (game?.replay) return unpack(data.replays[game.number]);
    const advice = data.folder && ` \`arena report ${data.folder} --game ${id}\` writes one that has.`;
    throw new Error(`This file has no replay of game ${id}.${advice}`);
  },
};

const served = {
  hasPage: () => true,
  games: (query) => ask("games", query),
  entrant: (name) => ask("entrant", { name }),
  timeUse: () => ask("time-use"),
  replay: (game) => ask("replay", { game }),
};

export const source = data.served ? served : packed;
