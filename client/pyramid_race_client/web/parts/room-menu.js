// The people, the chat and the host's controls, for screens that have no space for them.

/** @import { RoomState } from "../state/room.js" */
import { request, screenState, session } from "../page/app.js";
import { h } from "../page/dom.js";
import { confirmFirst, openDialog } from "../page/notices.js";
import { t } from "../page/words.js";
import { chatParts, unmutedLines } from "./chat.js";
import { button } from "./controls.js";
import { people } from "./people.js";

const SMALL = { class: "small" };

/** @param {RoomState} room */
export function moderation({ info: { locked, chat } }) {
  if (!session.isHost) return [];
  const moderate = (/** @type {object} */ change) => () => request({ type: "moderate", ...change });
  return [
    button(t(locked ? "lobby.unlock" : "lobby.lock"), moderate({ locked: !locked }), SMALL),
    button(t(chat ? "lobby.chat_off" : "lobby.chat_on"), moderate({ chat: !chat }), SMALL),
  ];
}

/** @param {RoomState} room */
export function stopButton({ race }) {
  if (!session.isHost || !race || race.results) return null;
  const stop = () => request({ type: "stop", race: race.info.id });
  return button(t("race.stop"), () => confirmFirst("race.stop", stop), SMALL);
}

/** Opens the menu, and shows a dot while chat lines are unread. @param {RoomState} room */
export function roomButton(room) {
  if (room.info.kind === "daily") return null;
  const open = () =>
    openDialog("room", () => [
      people(room),
      room.phase !== "results" && h(".stack.chat", null, h("h3", null, t("chat")), chatParts(room)),
      session.isHost && h(".row", null, moderation(room), stopButton(room)),
    ]);
  const latest = unmutedLines(room).at(-1);
  const read = screenState("read", () => ({ line: latest }));
  if (room.phase !== "racing" || document.querySelector(".chat")) read.line = latest;
  const { count } = room.watchers;
  const props = { class: ["small", read.line?.text !== latest?.text && "unread"] };
  return button(count ? t("watching", { count }) : t("room"), open, { icon: "people", ...props });
}
