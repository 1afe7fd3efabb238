// Why games were forfeited.
import { h, hint } from "dom";
import { gameId, hasReplay } from "source";
import { keepOpened } from "steady";

const KINDS = "Time: no move within the limit. Illegal: not a legal move. Crash: the program ended. Stall: no answer off the clock. Memory: over its limit.";

export const tail = (text) => h("pre.tail", { tabindex: 0 }, h("span", text));

export function evidence(forfeit) {
  const times = { "The limit was": forfeit.limit_s, "it took": forfeit.taken_s, "it used CPU time of": forfeit.cpu_s };
  const facts = Object.entries(times).filter(([, seconds]) => seconds != null).map(([words, seconds]) => `${words} ${seconds.toFixed(3)} s`);
  return [
    h("p", forfeit.detail),
    hint(facts.join("; ")),
    forfeit.stderr && [hint("The end of its stderr:"), tail(forfeit.stderr)],
    forfeit.traffic && [hint("The last lines: > went to the engine, < came from it, and # is the arena's remark."), tail(forfeit.traffic)],
  ];
}

/** Which game it was in, with a link to its position. */
export function whereForfeited(forfeit) {
  const id = gameId(forfeit.number);
  const where = `ply ${forfeit.ply} of game ${id}`;
  return [`${forfeit.kind} at `, hasReplay(forfeit) ? h("a", { href: `#${id}/${forfeit.ply}` }, where) : where, `, ${forfeit.game}`];
}

/** Some or all of `total` forfeits, with a word on which. */
export function forfeitList(listed, total) {
  const item = (forfeit) => h("details", { key: `${gameId(forfeit.number)} ${forfeit.seat}` },
    h("summary", `${forfeit.engine}: `, whereForfeited(forfeit)),
    evidence(forfeit),
    forfeit.debug && hint("For a debugger: ", h("code", forfeit.debug)),
  );
  return [
    hint(KINDS),
    h("p", listed.length < total ? `${listed.length} of the ${total.toLocaleString("en")}, the newest of each engine and kind:` : "Each of them:"),
    h("div.forfeits", { onupdate: keepOpened }, listed.map(item)),
  ];
}
