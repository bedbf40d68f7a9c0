// Asking for a seat, waiting for one, adding more, and saying that one is ready.

/** @import { RoomState } from "../state/room.js" */
import { request, session } from "../page/app.js";
import { number, t } from "../page/words.js";
import { button } from "./controls.js";
import { isEvent } from "./options.js";

/** Tells the host that people wait for seats, and adds them in one press. @param {RoomState} room */
export function addSeatsNotice({ watchers: { waiting = 0 }, headcount, info }) {
  if (!session.isHost || !waiting || headcount.seated + waiting <= info.options.players)
    return null;
  const add = () => request({ type: "add_seats" });
  return button(t("lobby.add_seats", { count: waiting }), add, { icon: "plus", class: "urgent" });
}

/** For a spectator who has asked for a seat. @param {RoomState} room */
export function waitingLine({ you, info, headcount }) {
  const place = you.place_in_line ?? 1;
  if (place <= info.options.players - headcount.seated) return t("seat.next_race");
  return place > 1 ? t("seat.in_line", { place: number(place) }) : t("seat.waiting");
}

/** Lets a spectator ask for a seat, or stop waiting for one. @param {RoomState} room */
export function seatButton({ you, info, headcount }, props = {}) {
  if (you.seat !== null || info.kind !== "lobby") return null;
  if (you.waiting) return button(t("seat.stop_waiting"), () => request({ type: "stand" }));
  const free = info.phase === "lobby" && headcount.seated < info.options.players;
  return button(t(free ? "seat.take" : "seat.wait"), () => request({ type: "sit" }), props);
}

/** @param {RoomState} room */
export function readyButton({ member, info }, primary = true) {
  if (!member || isEvent(info)) return null;
  const { ready } = member;
  const props = {
    class: primary && !ready && "primary",
    "aria-pressed": ready,
    icon: ready ? /** @type {const} */ ("check") : undefined,
  };
  return button(t("lobby.i_am_ready"), () => request({ type: "ready", on: !ready }), props);
}
