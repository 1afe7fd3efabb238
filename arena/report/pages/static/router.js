// Follows the page's address: #SECTION, #GAME_ID/PLY, #engine/NAME, or the name of another view.
import { byId, say } from "dom";
import { GAME_ID } from "filter";
import { keepPlaces, note, takePlace } from "place";
import { closeReplay, openReplay } from "replay";
import { run, source } from "source";

let viewOf = null;
let shown = null; // the view that is up, or that is under a replay: its address, its key and its controller
let wasReplay = false;

function parts(address) {
  const [name, ...rest] = address.slice(1).split("/");
  return { name, argument: new URLSearchParams(`_=${rest.join("/").replaceAll(/[+&]/g, encodeURIComponent)}`).get("_") }; // unlike decodeURIComponent, it lets a stray % be
}

/** Resolves once the view is drawn. */
function showView(address) {
  const { name, argument } = parts(address);
  const { kind, show } = viewOf(name);
  const key = kind === "run" ? kind : `${kind} ${argument}`;
  if (shown?.key !== key) {
    shown?.controller.abort();
    const controller = new AbortController();
    byId("view").replaceChildren();
    byId("view").hidden = kind === "run";
    byId("run").hidden = kind !== "run";
    document.body.className = `${kind}-view`;
    shown = { key, controller, drawn: show(argument, byId("view"), controller.signal) };
  }
  shown.address = address;
  return shown.drawn;
}

async function showReplay(id, ply) {
  const address = location.hash;
  const game = await source.replay(id);
  if (address !== location.hash) return;
  const onPly = (now) => history.replaceState(history.state, "", `#${id}${now ? `/${now}` : ""}`);
  openReplay(game, Number(ply) || 0, onPly, () => (history.state?.cameFromHere ? history.back() : location.replace("#games")));
}

async function route(event) {
  say("");
  closeReplay();
  try {
    const { name, argument } = parts(location.hash);
    const isReplay = GAME_ID.test(name) && Boolean(run.heading);
    // The history remembers what is under a replay, so that it is there again after a reload.
    if (isReplay && event && !history.state) note({ cameFromHere: !wasReplay, behind: shown?.address ?? "", y: scrollY });
    const [before, address] = [shown, isReplay ? (history.state?.behind ?? "") : location.hash];
    const staysPut = (isReplay || (wasReplay && history.state)) && before?.address === address;
    const drawn = showView(address);
    wasReplay = isReplay;
    await Promise.all([(staysPut && before === shown) || takePlace(parts(address).name, drawn), isReplay && showReplay(name, argument)]);
  } catch (error) {
    say(error.message);
  }
}

/** `views(name)` gives the `kind` of view for an address, and its `show(argument, element, signal)`. Returns what routes again. */
export function startRouting(views) {
  viewOf = views;
  keepPlaces();
  addEventListener("hashchange", route);
  route();
  return () => route();
}
