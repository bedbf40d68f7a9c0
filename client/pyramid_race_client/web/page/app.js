// The session that this page holds, and the address that it shows.

/** @import { Preset, Request } from "../protocol.js" */
import { routeOf } from "../state/routes.js";
import { Session } from "../state/session.js";
import { redraw } from "./dom.js";
import { closeDialog, complain, confirmed, notify } from "./notices.js";
import { resetPlayer, root, saved } from "./saved.js";
import { forgetDrafts } from "./typing.js";
import { inventName, t } from "./words.js";

/** The address at which the page was loaded. */
export const firstRoute = routeOf(new URL(location.href), root);
export let route = firstRoute;
/** A room is being filled and started for a one-press race, so its lobby is not shown. */
export let preparingRace = false;
/** Called after each change of the session, also while the tab is hidden. @type {(() => void)[]} */
export const observers = [];
/** What the present screen keeps between draws. @type {Map<string, any>} */
let screenStates = new Map();
/** @type {Set<string>} */
const underway = new Set();

/** Requests that take a player out of the room that they are in. */
const ENTERING = ["create", "play_daily"];

export const projecting = route.screen === "projector";
// A projector shows its owner's token, for a locked room, and changes nothing that is saved.
const credentials = projecting ? { token: saved.token, name: "" } : saved;

export const session = new Session(
  () => new WebSocket(new URL("ws", root).href.replace(/^http/, "ws"), "pyramid.v1.json"),
  credentials,
  {
    changed() {
      for (const observer of observers) observer();
      redraw();
    },
    entered(code) {
      if (!projecting) saved.named = true;
      if (!("code" in route) || route.code !== code) go(`r/${code}`);
    },
    failed: complain,
    recognised(byCookie) {
      if (byCookie) saved.named = saved.taught = true;
      forgetDrafts();
      followAddress();
    },
    forgotten(why, token) {
      if (projecting) return location.assign(address(""));
      // Another tab may have made the next player already.
      if (saved.token === token) resetPlayer(inventName());
      forgetDrafts();
      if (why !== "signed_out") notify(t(`identity.${why}`), 12_000);
      if (why === "unknown") followAddress();
      else go("");
    },
  },
  projecting,
);

/** @param {string} path Relative to the root. */
export const address = (path) => new URL(path, root).href;

/** @param {string} path Relative to the root. */
export function go(path) {
  if (address(path) !== location.href) history.pushState(null, "", address(path));
  followAddress();
  scrollTo(0, 0);
}

/** Follows the address bar. Looking at another page gives up nothing that is worth a question. */
export function followAddress() {
  route = routeOf(new URL(location.href), root);
  // A connection is a projector's or a player's from its hello on.
  if (projecting !== (route.screen === "projector")) return location.reload();
  screenStates = new Map();
  closeDialog();
  session.browse(route.screen === "home");
  if (route.screen !== "home") session.unqueue();
  if (route.screen === "projector") session.join(route.code, true);
  else if (route.screen === "room") void (saved.named && followInvite(route));
  else if ("day" in route && !session.stake) session.leave();
  for (const observer of observers) observer();
  redraw();
}

/** @param {{code: string, watch: boolean}} invite */
async function followInvite(invite) {
  await session.located;
  if (route !== invite) return;
  const present = session.room?.info.code ?? session.roomElsewhere;
  const agreed = !present || present === invite.code || (await mayLeave());
  if (route !== invite) return;
  if (agreed) session.join(invite.code, invite.watch);
  // Entering a room that this page was not in could take the seat from another device.
  else go(session.room ? `r/${present}` : "");
  redraw();
}

/** The one question before a race or a seat is given up. It is skipped if nothing would be lost. */
export async function mayLeave() {
  const { stake } = session;
  return !stake || confirmed(`leave.${stake}`);
}

/** Leaves the room for the home screen. */
export async function leaveRoom() {
  if (!(await mayLeave())) return;
  session.leave();
  go("");
}

/** Waits for a quick match on the home screen. @param {Preset} preset */
export async function quickMatch(preset) {
  if (!(await mayLeave())) return;
  session.leave();
  go("");
  const granted = await attempt("queue", () => session.queue(preset));
  if (granted && session.room) notify(t("queue.returned"), 6000);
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

/**
 * Sends requests in order, as one `attempt`. If they lead to another room, `mayLeave` comes first.
 * @param {...Request} requests
 */
export async function request(...requests) {
  const entering = requests.some(({ type }) => ENTERING.includes(type));
  if (entering && !(await mayLeave())) return false;
  return attempt(JSON.stringify(requests), async () => {
    preparingRace ||= entering && requests.length > 1;
    try {
      for (const each of requests) await session.ask(each);
    } finally {
      if (entering) preparingRace = false;
    }
  });
}
