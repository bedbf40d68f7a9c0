// Screens are functions from state to a tree of `h()` nodes. This brings the DOM into line with
// that tree, keeping the elements that stay, so focus, typing and animations go undisturbed.

/**
 * Attributes, and: `key`, which identifies a node among its siblings; `class`, a text or a list
 * with gaps; `style`, a map of CSS properties; `on…`, handlers; `mount`, called once with the
 * element; `updated`, called after each change.
 * @typedef {Record<string, any>} Props
 * @typedef {{tag: string, props: Props, children: (View | string)[]}} View
 * @typedef {View | string | number | boolean | null | undefined} Child
 */

const SVG = "http://www.w3.org/2000/svg";
/** @type {WeakMap<Node, View>} */
const drawn = new WeakMap();
/** @type {(() => void)[]} */
let hooks = [];
let draw = () => {};
let frame = 0;
let alarm = { timer: 0, at: Infinity };

/**
 * @param {string} selector A tag and its classes, such as `p.note`.
 * @param {Props | null} props
 * @param {...(Child | (Child | Child[])[])} children Text is always text, never markup.
 * @returns {View}
 */
export function h(selector, props = null, ...children) {
  const [tag, ...classes] = selector.split(".");
  const names = [...classes, props?.class].flat().filter(Boolean).join(" ");
  return {
    tag: tag || "div",
    props: { ...props, class: names || null },
    // What is left out stays as empty text, so that its siblings keep their elements.
    children: children.flat(2).map((child) => {
      if (typeof child === "number") return String(child);
      return child && child !== true ? child : "";
    }),
  };
}

/** @param {Element} root @param {() => (Child | Child[])[]} view */
export function mount(root, view) {
  draw = () => {
    frame = 0;
    patchChildren(root, h("div", null, view()).children);
    const due = hooks;
    hooks = [];
    for (const hook of due) hook();
  };
  draw();
}

/** Draws before the next frame is painted. Every event handler ends in this. */
export function redraw() {
  frame ||= requestAnimationFrame(() => draw());
}

/** For a view that changes with time. @param {number} ms */
export function redrawIn(ms) {
  if (performance.now() + ms >= alarm.at) return;
  clearTimeout(alarm.timer);
  const ring = () => {
    alarm.at = Infinity;
    redraw();
  };
  alarm = { timer: setTimeout(ring, ms), at: performance.now() + ms };
}

/** @param {Event} event */
function dispatch(event) {
  drawn.get(/** @type {Node} */ (event.currentTarget))?.props[`on${event.type}`]?.(event);
  redraw();
}

/** @param {View | string | undefined} view @param {number} index */
function identity(view, index) {
  if (typeof view !== "object") return `#${index}`;
  return view.props.key === undefined ? `${view.tag}#${index}` : `${view.tag}=${view.props.key}`;
}

/** @param {Element} parent @param {(View | string)[]} views */
function patchChildren(parent, views) {
  const old = new Map(
    [...parent.childNodes].map((node, at) => [identity(drawn.get(node), at), node]),
  );
  const nodes = views.map((view, index) => {
    const id = identity(view, index);
    const node = old.get(id);
    old.delete(id);
    if (typeof view !== "string") {
      const svg = view.tag === "svg" || parent.namespaceURI === SVG;
      const make = () =>
        svg ? document.createElementNS(SVG, view.tag) : document.createElement(view.tag);
      return patch(node ?? make(), view);
    }
    if (node && node.nodeValue !== view) node.nodeValue = view;
    return node ?? document.createTextNode(view);
  });
  for (const node of old.values()) node.remove();
  let next = parent.firstChild;
  for (const node of nodes) {
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
  }
}

/** @param {any} element @param {View} view @returns {Node} */
function patch(element, view) {
  const before = drawn.get(element);
  if (before === view) return element;
  drawn.set(element, view);
  patchChildren(element, view.children);
  for (const name of Object.keys({ ...before?.props, ...view.props })) {
    const [was, now] = [before?.props[name], view.props[name]];
    if (name === "checked") element.checked = now;
    else if (name === "key" || (now === was && name !== "updated")) continue;
    else if (name === "mount") void (before || hooks.push(() => now(element)));
    else if (name === "updated") hooks.push(() => now?.(element));
    else if (name === "value") element.value = now ?? "";
    else if (name.startsWith("on")) element.addEventListener(name.slice(2), dispatch);
    else if (name === "style") {
      for (const key of Object.keys({ ...was, ...now })) {
        if (was?.[key] !== now?.[key]) element.style.setProperty(key, now?.[key] ?? null);
      }
    } else if (now === null || now === undefined || (now === false && !name.startsWith("aria-"))) {
      element.removeAttribute(name);
    } else element.setAttribute(name, now === true && !name.startsWith("aria-") ? "" : now);
  }
  return element;
}
