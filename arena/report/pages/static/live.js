// What only a served page has: its feeds, and the views that need them.
import { ask, BASE, keepUp, listen, pause, runKey } from "connection";
import { byId, h } from "dom";
import { followBoards } from "live/boards";
import { handInForm } from "live/hand_in";
import { showRuns } from "live/runs";
import { showScreen } from "live/screen";
import { showPlay } from "play";
import { data, learn, ownEntrant, run } from "source";

const RUNS_MS = 1000;

function followRun() {
  listen("events", {
    heading(heading) {
      learn("heading", heading);
      if (!ownEntrant && heading.revision !== run.revision) learn("revision", heading.revision);
    },
    revision: (revision) => learn("revision", revision), // an entrant's link is told only of its own versions
    link: (link) => learn("link", link),
    overview: (overview) => learn("overview", overview),
    boards: (boards) => learn("boards", boards),
  });
}

/** Follows the list of runs until the page's own is among them, and from then on that run. */
function awaitRun() {
  const stop = keepUp(async (signal) => {
    const listed = await ask("runs", {}, undefined, signal);
    learn("runs", listed);
    if (!(runKey ? listed.runs.some(({ key }) => key === runKey) : listed.single)) return pause(RUNS_MS);
    stop();
    return followRun();
  });
}

export function connect() {
  // The cookie has the token by now, and an address without it is safe to show on a projector.
  const address = new URL(location);
  address.searchParams.delete("token");
  history.replaceState(history.state, "", address);
  if (ownEntrant) followRun();
  else awaitRun();
}

export function links() {
  return [
    run.heading && !ownEntrant && { href: "#screen", title: "Projector" },
    data.served.may_play && { href: "#play", title: "Play" },
    data.served.public && { href: BASE + data.served.public, title: "Public view" },
    runKey && { href: "./", title: "All runs" },
  ].filter(Boolean);
}

export function layOut() {
  if (ownEntrant) byId("answers").after(handInForm(), h("div", { id: "top" }));
  // A run that is over leads with its outcome. This is settled once, so that nothing moves under a reader.
  else byId("summary")[run.heading.finished ? "after" : "before"](h("div", { id: "top" }));
  followBoards(byId("top"));
}

async function showPlayView(argument, view, signal) {
  const leave = await showPlay(argument, view);
  if (signal.aborted) leave();
  else signal.addEventListener("abort", () => leave());
}

export function viewOf(name) {
  if (name === "play" && data.served.may_play) return { kind: "play", show: showPlayView };
  if (!run.heading) return { kind: "runs", show: showRuns };
  return name === "screen" ? { kind: "screen", show: showScreen } : null;
}
