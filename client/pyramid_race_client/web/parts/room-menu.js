// The people and the host's controls, for screens that have no space for them.

/** @import { RoomState } from "../state/room.js" */
import { address, request, session } from "../page/app.js";
import { h } from "../page/dom.js";
import { confirmFirst, openDialog } from "../page/notices.js";
import { t } from "../page/words.js";
import { icon } from "./artwork.js";
import { button } from "./controls.js";
import { invite } from "./invite.js";
import { isEvent } from "./options.js";
import { people } from "./people.js";
import { addSeatsNotice } from "./seats.js";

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
export function projectorLink({ info }, props = SMALL) {
  const target = { href: address(`r/${info.code}?projector`), target: "_blank" };
  return h("a.button", { ...target, ...props }, icon("screen"), t("lobby.projector"));
}

/** @param {RoomState} room */
export function stopButton({ race }) {
  if (!session.isHost || !race || race.results) return null;
  const stop = () => request({ type: "stop", race: race.info.id });
  return button(t("race.stop"), () => confirmFirst("race.stop", stop), { ...SMALL, icon: "flag" });
}

/** @param {RoomState} room */
export function openRoomMenu(room) {
  openDialog("room", () => [
    addSeatsNotice(room),
    session.isHost && h(".row", null, projectorLink(room), moderation(room), stopButton(room)),
    people(room),
    room.info.kind === "lobby" && [h("h3", null, t("invite")), invite(room.info.code)],
  ]);
}

/** It stands out for a host whom people are waiting on. @param {RoomState} room */
export function roomButton(room) {
  const { kind, options } = room.info;
  const { count } = room.watchers;
  if (kind === "daily" || (options.players === 1 && !count)) return null;
  // An event always has someone watching: its host.
  const label = count && !isEvent(room.info) ? t("watching", { count }) : t("room");
  return button(label, () => openRoomMenu(room), {
    icon: "people",
    class: ["small", addSeatsNotice(room) && "urgent"],
  });
}
