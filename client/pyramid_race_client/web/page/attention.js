// Keeps the screen awake in a room, and calls a racer back to a hidden tab.

import { projecting, session } from "./app.js";
import { t } from "./words.js";

let screenTitle = "";
/** @type {Promise<WakeLockSentinel | null> | null} */
let wakeLock = null;

/** @param {string} title The screen's own, or empty. */
export function showTitle(title = screenTitle) {
  screenTitle = title;
  const { room } = session;
  const calling = document.hidden && room?.racing;
  const shown = calling ? `▶ ${t(`call.${room.phase}`)}` : title;
  const full = shown ? `${shown} · Pyramid Race` : "Pyramid Race";
  if (document.title !== full) document.title = full;
}

/** Whether something is about to happen on the screen without anyone touching it. */
function isWaitedOn() {
  const { room, queued } = session;
  if (!room) return Boolean(queued);
  const { series } = room.info;
  return projecting || room.phase !== "results" || Boolean(series && !series.winner);
}

/** Call it after each change of the session or of the tab's visibility. */
export function holdAttention() {
  showTitle();
  // A browser ends the lock when the tab is hidden, and has none on plain HTTP.
  if (isWaitedOn() && !document.hidden) {
    wakeLock ??= navigator.wakeLock?.request("screen").catch(() => null);
  } else {
    wakeLock?.then((lock) => lock?.release());
    wakeLock = null;
  }
}
