// The session that this page holds, and the address that it shows.

/** @import { Request } from "../protocol.js" */
import { routeOf } from "../state/routes.js";
import { Session } from "../state/session.js";
import { redraw } from "./dom.js";
import { closeDialog, complain } from "./notices.js";
import { root, saved } from "./saved.js";
import { inventName } from "./words.js";

export let route = routeOf(new URL(location.href), root);
/** Called after each change of the session, also while the tab is hidden. @type {(() => void)[]} */
export const observers = [];
/** What the present screen keeps between draws. @type {Map<string, any>} */
let screenStates = new Map();
/** @type {Set<string>} */
const underway = new Set();

// A projector is a guest of its own: with the saved token it would take its owner's seat.
const credentials = route.screen === "projector" ? { token: null, name: "" } : saved;

export const session = new Session(
  () => new WebSocket(new URL("ws", root).href.replace(/^http/, "ws"), "pyramid.v1.json"),
  credentials,
  {
    changed() {
      for (const observer of observers) observer();
      redraw();
    },
    entered(code) {
      if (!("code" in route) || route.code !== code) go(`r/${code}`);
    },
    failed: complain,
    forgotten() {
      credentials.name = inventName();
      saved.named = false;
      go("");
    },
  },
);

/** @param {string} path Relative to the root. */
export const address = (path) => new URL(path, root).href;

/** @param {string} path Relative to the root. */
export function go(path) {
  if (address(path) !== location.href) history.pushState(null, "", address(path));
  followAddress();
  scrollTo(0, 0);
}

/** Follows the address bar. A replay keeps one's place in a room, and only resigning ends a race. */
export function followAddress() {
  route = routeOf(new URL(location.href), root);
  screenStates = new Map();
  closeDialog();
  session.browse(route.screen === "home");
  if (route.screen !== "home") session.unqueue();
  if (route.screen === "projector") session.join(route.code, true);
  else if (route.screen === "room") void (saved.named && session.join(route.code, route.watch));
  else if (!("race" in route) && !session.room?.racing) session.leave();
  redraw();
}

/**
 * State of the present screen, made on first use and dropped on leaving it.
 * @template T
 * @param {string} key
 * @param {() => T} make
 * @returns {T}
 */
export function screenState(key, make) {
  if (!screenStates.has(key)) screenStates.set(key, make());
  return screenStates.get(key);
}

/**
 * Like `screenState`, for what takes time to come. `reload` shows the old value meanwhile.
 * @template T
 * @param {string} key
 * @param {() => Promise<T>} load
 * @returns {{value: T | null, error: unknown, reload: () => void}}
 */
export function screenData(key, load) {
  return screenState(key, () => {
    const state = {
      value: /** @type {T | null} */ (null),
      error: /** @type {unknown} */ (null),
      reload() {
        state.error = null;
        load()
          .then((value) => (state.value = value))
          .catch((error) => (state.error = error))
          .finally(redraw);
      },
    };
    state.reload();
    return state;
  });
}

/**
 * Does what a control asked for, and tells of a refusal. A second press meanwhile does nothing.
 * @param {string} name
 * @param {() => Promise<unknown>} work
 * @returns {Promise<boolean>} Whether it was done.
 */
export async function attempt(name, work) {
  if (underway.has(name)) return false;
  underway.add(name);
  try {
    await work();
    return true;
  } catch (error) {
    complain(error);
    return false;
  } finally {
    underway.delete(name);
    redraw();
  }
}

/** Sends requests in order, as one `attempt`. @param {...Request} requests */
export function request(...requests) {
  return attempt(JSON.stringify(requests), async () => {
    for (const each of requests) await session.ask(each);
  });
}
