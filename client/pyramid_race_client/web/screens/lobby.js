// A room before its race.

/** @import { RoomState } from "../state/room.js" */
import { address, request, session } from "../page/app.js";
import { h } from "../page/dom.js";
import { saved } from "../page/saved.js";
import { t } from "../page/words.js";
import { icon } from "../parts/artwork.js";
import { chatPanel } from "../parts/chat.js";
import { button, link, panel } from "../parts/controls.js";
import { frame } from "../parts/frame.js";
import { invite } from "../parts/invite.js";
import { editOptions, optionsInWords, presetName, verdict } from "../parts/options.js";
import { people, seatButton } from "../parts/people.js";
import { moderation } from "../parts/room-menu.js";
import { levelChoice } from "./home.js";

/** @param {RoomState} room */
export function readyButton({ member }, primary = true) {
  if (!member) return null;
  const { ready } = member;
  const props = {
    class: primary && !ready && "primary",
    "aria-pressed": ready,
    icon: ready ? /** @type {const} */ ("check") : undefined,
  };
  return button(t("lobby.i_am_ready"), () => request({ type: "ready", on: !ready }), props);
}

/** What the room is waiting for, and what this viewer can do about it. @param {RoomState} room */
function nextStep(room) {
  const { seats, options, host } = room.info;
  const full = seats.length >= options.players;
  const ready = t("lobby.count_ready", {
    ready: seats.filter((seat) => seat.ready).length,
    count: seats.length,
  });
  const hint = room.you.waiting
    ? "seat.waiting"
    : full || !host
      ? "lobby.when_ready"
      : session.isHost
        ? "lobby.you_start"
        : "lobby.host_starts";
  return h(".next-step", null, [
    h("p", { role: "status" }, h("b", null, ready), " ", h("span.note", null, t(hint))),
    h(".row", null, [
      seatButton(room, { class: !session.isHost && "primary" }),
      readyButton(room, !session.isHost),
      session.isHost &&
        button(t("lobby.start"), () => request({ type: "start" }), {
          class: "primary",
          disabled: !seats.length,
        }),
    ]),
  ]);
}

/** @param {RoomState} room */
function roomTools(room) {
  const projector = { href: address(`r/${room.info.code}?projector`), target: "_blank" };
  return h(".row", null, [
    h("a.button.small", projector, icon("screen"), t("projector")),
    room.member && button(t("seat.give_up"), () => request({ type: "stand" }), { class: "small" }),
    moderation(room),
    link("", { class: "button small" }, t("room.leave")),
  ]);
}

/** @param {RoomState} room */
export function lobbyScreen(room) {
  const { info } = room;
  const { seats, options } = info;
  const addBot = () => request({ type: "add_bot", level: saved.level });
  return frame({ name: session.isHost ? "lobby" : "lobby.guest", title: t("phase.lobby") }, [
    h(
      "h1",
      null,
      t("phase.lobby"),
      options.public && h("small.badge", null, t("option.public")),
      info.locked && h("small.badge.warning", null, t("lobby.locked")),
    ),
    h(".column", null, [
      panel(".inviting", t("invite"), invite(info.code)),
      panel(
        ".racers",
        t("lobby.racers", { count: seats.length, seats: options.players }),
        people(
          room,
          session.isHost &&
            seats.length < options.players &&
            h(".row", null, button(t("bots.add"), addBot, { icon: "plus" }), levelChoice()),
        ),
      ),
    ]),
    h(".column", null, [
      nextStep(room),
      panel(".rules", null, [
        h(".row.apart", null, [
          h("h2", null, `${t("rules")}: ${presetName(options)}`),
          session.isHost &&
            button(t("options.change"), editOptions, { class: "small", icon: "settings" }),
        ]),
        optionsInWords(info),
        verdict(),
      ]),
      chatPanel(room),
      roomTools(room),
    ]),
  ]);
}
