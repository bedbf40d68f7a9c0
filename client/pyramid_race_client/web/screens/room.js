// What an invite opens: the screen of the room's phase.

/** @import { RoomState } from "../state/room.js" */
import { followAddress, session } from "../page/app.js";
import { h } from "../page/dom.js";
import { lazy } from "../page/lazy.js";
import { recall, remember } from "../page/tab-memory.js";
import { hasWords, t } from "../page/words.js";
import { frame, messageScreen } from "../parts/frame.js";
import { learning } from "../parts/guide-offer.js";
import { lobbyScreen } from "./lobby.js";
import { onOwnTable, raceScreen } from "./race.js";
import { resultsScreen } from "./results.js";

const guide = lazy(() => import("./guide.js"));
/** @type {WeakSet<RoomState>} */
const restored = new WeakSet();

/** Trying again would not help with these. */
const FINAL = [
  "error.no_such_room",
  "error.kicked",
  "removed.kicked",
  "removed.closed",
  "removed.failed",
];

/** The screen of someone who is not in the room: why not, or that they soon will be. */
export function notInRoomScreen() {
  const why = session.exclusion?.why;
  if (!why) return frame({ name: "message" }, h("h1.waiting", null, t("connection.connecting")));
  const text = t(hasWords(why) ? why : "error.unknown");
  if (FINAL.includes(why)) return messageScreen(text);
  return messageScreen(
    text,
    followAddress,
    t(why === "removed.replaced" ? "room.play_here" : "retry"),
  );
}

/** Keeps someone on the results across a reload, though the room is back in its lobby. @param {RoomState} room */
function keepResults(room) {
  const { code } = room.info;
  if (!restored.has(room)) room.lingering ??= recall(code, "results");
  restored.add(room);
  remember(code, "results", room.lingering);
}

export function roomScreen() {
  const { room } = session;
  if (!room) return notInRoomScreen();
  keepResults(room);
  const { race, phase } = room;
  const lesson = learning(room).on && guide.get()?.guideScreen(() => (learning(room).on = false));
  if (lesson) return lesson;
  if (!race || phase === "lobby") return lobbyScreen(room);
  if (race.results && !onOwnTable(room, race)) return resultsScreen(room, race, race.results);
  return raceScreen(room, race);
}
