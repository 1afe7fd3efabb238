// All talk with the server. Addresses are relative to the page, so any proxy's prefix is kept.
import { byId } from "dom";

const RETRY_MS = 1000;
const { served } = JSON.parse(byId("data").textContent);
const OFFLINE = `The server does not answer.${served?.may_play ? " If it has been started again, open the new address that it printed." : ""}`;
export const BASE = served?.base ?? "";
const cutOff = new Map(); // why each follower is waiting to try again

/** The server's own "no", with its reason. Asking again would not help. */
export class Refusal extends Error {}

/** The run that the page's address names. Every request carries it. */
export const runKey = new URLSearchParams(location.search).get("run");

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

export const address = (path, query = {}) => `${BASE}${path}?${new URLSearchParams({ ...(runKey && { run: runKey }), ...query })}`;

/** A document. With a `body`, the request is a POST. */
export async function ask(path, query = {}, body = undefined, signal = undefined) {
  const headers = { accept: "application/json", "content-type": "application/json" };
  const sending = body && { method: "POST", body: JSON.stringify(body) };
  const response = await fetch(address(path, query), { ...sending, headers, signal }).catch(() => null);
  const text = await response?.text().catch(() => undefined);
  const type = response?.headers.get("content-type") ?? "";
  const answer = text && type.startsWith("application/json") ? JSON.parse(text) : undefined;
  // The guard speaks plain text. It turns a page away after a restart, until the new address has been opened in any tab.
  if (response?.status === 403 && type.startsWith("text/plain")) throw new Error(text);
  if (response?.status >= 400 && response.status < 500) throw new Refusal(answer?.error ?? `The server said ${response.status}.`);
  if (!response?.ok || answer === undefined) throw new Error(answer?.error ?? OFFLINE);
  return answer;
}

function noteLink(follower, trouble = null) {
  if (trouble) cutOff.set(follower, trouble);
  else cutOff.delete(follower);
  const [first] = cutOff.values();
  const text = first ? `${first} This is how things last stood.` : "";
  if (byId("offline").textContent !== text) byId("offline").textContent = text;
  byId("offline").hidden = !first;
  document.documentElement.classList.toggle("offline", Boolean(first));
}

/**
 * Calls `attempt(signal, answered)` again and again, until the returned function is called or the server refuses.
 * An attempt that throws is tried again after a pause, and meanwhile the page says that it is offline.
 * A browser has only six connections to one server, so a tab that nobody sees holds none: `signal` aborts the attempt.
 */
export function keepUp(attempt, onRefusal = () => {}) {
  let current = null;
  async function repeat({ signal }) {
    while (!signal.aborted) {
      try {
        await attempt(signal, () => noteLink(attempt));
        noteLink(attempt);
      } catch (error) {
        if (signal.aborted) return;
        if (error instanceof Refusal) {
          stop();
          onRefusal(error);
          return;
        }
        if (error.name !== "Error") reportError(error); // a fault of the script, and not of the line
        noteLink(attempt, error.message);
        await pause(RETRY_MS);
      }
    }
  }
  function restart() {
    current?.abort();
    if (!document.hidden) repeat((current = new AbortController()));
  }
  function stop() {
    document.removeEventListener("visibilitychange", restart);
    current?.abort();
    noteLink(attempt);
  }
  document.addEventListener("visibilitychange", restart);
  restart();
  return stop;
}

/** Follows server-sent events, with a handler for each name. Each new connection starts with the whole present state. */
export function listen(path, handlers) {
  const follow = (signal, answered) => new Promise((resolve) => {
    const feed = new EventSource(address(path));
    const end = () => {
      signal.removeEventListener("abort", end);
      feed.close();
      resolve();
    };
    for (const [name, act] of Object.entries(handlers)) feed.addEventListener(name, (event) => act(JSON.parse(event.data)));
    feed.addEventListener("open", answered);
    feed.addEventListener("error", end); // the browser's own retries give up at a proxy's first error
    signal.addEventListener("abort", end);
  });
  return keepUp(async (signal, answered) => {
    await follow(signal, answered);
    // A run may come back, so even a refusal is no reason to stop.
    throw new Error(await ask("ping", {}, undefined, signal).then(() => OFFLINE, (error) => error.message));
  });
}
