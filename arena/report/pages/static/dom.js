// Builds and updates elements. Users' text reaches the page only as text nodes and attributes.
const SVG_TAGS = new Set(["svg", "g", "line", "circle", "polyline", "text", "title"]);
const handlers = new WeakMap(); // the names of each element's event handlers

export const byId = (id) => document.getElementById(id);

/** An element, as in h("td.text", {title: "..."}, "some text", child). */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = SVG_TAGS.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  if (classes.length) element.setAttribute("class", classes.join(" "));
  if (children[0]?.constructor === Object) {
    for (const [name, value] of Object.entries(children.shift())) {
      if (name.startsWith("on")) {
        element[name] = value;
        handlers.set(element, [...(handlers.get(element) ?? []), name]);
      } else if (name === "key") element.dataset.key = value;
      else if (value === true) element.setAttribute(name, "");
      else if (value !== false && value != null) element.setAttribute(name, value);
    }
  }
  element.append(...nodes(children));
  return element;
}

function nodes(children) {
  return children.flat(Infinity).filter((child) => child != null && child !== false && child !== "");
}

/** Shapes that the arena drew, and escaped. */
export function picture({ svg, box }, attributes = {}) {
  const element = h("svg.picture", { viewBox: box, role: "img", ...attributes });
  element.innerHTML = svg;
  return element;
}

const keyOf = (node) => node.dataset?.key ?? (node.id || null);

/** For each wanted node, the old one that stands for it: that of its key, or else the next of its tag without a key. */
function counterparts(olds, wanted) {
  const kind = (node) => `${node.nodeName} ${keyOf(node)}`;
  const left = new Map();
  for (const old of olds.toReversed()) {
    if (!left.has(kind(old))) left.set(kind(old), []);
    left.get(kind(old)).push(old);
  }
  return wanted.map((node) => left.get(kind(node))?.pop());
}

/**
 * Gives `parent` these children, changing only what differs. An element with a `key` or an `id` stays the same element
 * wherever it moves among its siblings, so a reader keeps their scroll, focus, typed text and opened details.
 * An element's `onupdate(old, fresh, apply)` decides when and how its children change.
 */
export function update(parent, ...children) {
  const focused = document.activeElement;
  reconcile(parent, nodes(children).map((child) => (child instanceof Node ? child : new Text(child))));
  if (focused !== document.activeElement && focused?.isConnected) focused.focus({ preventScroll: true });
}

function reconcile(parent, wanted) {
  const olds = counterparts([...parent.childNodes], wanted);
  const kept = new Set(olds);
  for (const old of [...parent.childNodes]) if (!kept.has(old)) old.remove();
  let next = parent.firstChild;
  wanted.forEach((node, place) => {
    const old = olds[place];
    if (old && old === next) next = next.nextSibling;
    else parent.insertBefore(old ?? node, next);
    if (old && old !== node) morph(old, node);
  });
}

function morph(old, node) {
  if (!(node instanceof Element)) {
    if (old.data !== node.data) old.data = node.data;
    return;
  }
  for (const name of [...(handlers.get(old) ?? []), ...(handlers.get(node) ?? [])]) old[name] = node[name];
  handlers.set(old, handlers.get(node));
  for (const { name } of [...old.attributes]) {
    if (name !== "open" && !node.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of node.attributes) {
    if (name !== "open" && old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  const apply = () => reconcile(old, [...node.childNodes]);
  if (node.onupdate) node.onupdate(old, node, apply);
  else apply();
}

export const hint = (...text) => h("p.hint", ...text);
/** Words about the present, and those that replace them while the server cannot be reached. */
export const liveWords = (now, lastSeen) => [h("span.if-online", now), h("span.if-offline", lastSeen)];
export const notes = (texts) => texts.map((text) => h("p.note", text));
export const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

/** A message that floats over the page, and so moves nothing. */
export function say(text) {
  byId("message").textContent = text;
  byId("message").hidden = !text;
}
