// Keeps a live page fresh without moving what is being read.
import { Refusal } from "connection";
import { say } from "dom";

const LOOK_MS = 300;
const RETRY_MS = 2000;
const waiting = new WeakMap(); // the timer of each list's update that is put off

/** Makes an asynchronous `draw` safe to call at any time: one runs at once, and the last call is never lost. */
export function oneAtATime(draw, signal) {
  let [running, again] = [null, false];
  async function work() {
    while (again && !signal?.aborted) {
      again = false;
      await draw().catch((error) => {
        if (error instanceof Refusal) say(error.message);
        else if (error.name === "Error") setTimeout(call, RETRY_MS);
        else reportError(error);
      });
    }
    running = null;
  }
  function call() {
    again = true;
    return (running ??= work());
  }
  return call;
}

const top = (element) => element.getBoundingClientRect().top;
const inView = (element) => element.getBoundingClientRect().bottom > 0 && top(element) < innerHeight;
// On a touch screen, `:hover` stays on whatever was tapped last.
const isPointedAt = (element) => matchMedia("(hover: hover)").matches && element.matches(":hover");
const rowsOf = (list) => [...list.querySelectorAll("[data-key]")];

/** Applies an update, and scrolls `scroller` so that `row` is where it was. */
function around(row, scroller, apply) {
  const before = row && top(row);
  apply();
  if (row?.isConnected) scroller.scrollBy(0, top(row) - before);
}

/**
 * An `onupdate` for a table whose rows arrive at the top. If it is scrolled, they arrive out of sight.
 * An update that would move or drop the row under the reader waits until they leave.
 */
export function keepRows(list, fresh, apply) {
  clearTimeout(waiting.get(list));
  const keys = rowsOf(fresh).map((row) => row.dataset.key);
  const rows = rowsOf(list);
  const read = list.scrollTop > 0 && rows.findLast((row) => top(row) < list.getBoundingClientRect().bottom);
  const wouldMove = read ? !keys.includes(read.dataset.key) : isPointedAt(list) && rows.some((row, place) => row.dataset.key !== keys[place]);
  const waits = wouldMove && inView(list);
  list.classList.toggle("behind", waits);
  if (waits) waiting.set(list, setTimeout(() => list.isConnected && keepRows(list, fresh, apply), LOOK_MS));
  else around(read || null, list, apply);
}

/** An `onupdate` for a list of details. Those that are open stay, and stay in place. */
export function keepOpened(list, fresh, apply) {
  const keys = new Set(rowsOf(fresh).map((row) => row.dataset.key));
  const opened = rowsOf(list).filter((row) => row.open);
  fresh.append(...opened.filter((row) => !keys.has(row.dataset.key)).map((row) => row.cloneNode(true)));
  around(opened.find(inView) ?? list.querySelector(":scope > :hover"), window, apply);
}
