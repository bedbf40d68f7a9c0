// A room before its race.

/** @import { RoomState } from "../state/room.js" */
import { leaveRoom, request, session } from "../page/app.js";
import { h } from "../page/dom.js";
import { saved } from "../page/saved.js";
import { number, t } from "../page/words.js";
import { chatPanel } from "../parts/chat.js";
import { clubButton } from "../parts/club-button.js";
import { button, panel } from "../parts/controls.js";
import { frame } from "../parts/frame.js";
import { guideOffer } from "../parts/guide-offer.js";
import { invite } from "../parts/invite.js";
import { isEvent, optionsPanel } from "../parts/options.js";
import { people } from "../parts/people.js";
import { levelChoice } from "../parts/presets.js";
import { moderation, projectorLink } from "../parts/room-menu.js";
import { addSeatsNotice, readyButton, seatButton, waitingLine } from "../parts/seats.js";
import { teamName } from "../parts/wording.js";

const SMALL = { class: "small" };

/** What the room is waiting for. @param {RoomState} room */
function situation(room) {
  const { info, member, you } = room;
  const { seated, ready } = room.headcount;
  const counts = { ready: number(ready), count: seated, all: number(seated) };
  const team = member?.team && t("lobby.your_team", { team: teamName(member.team) });
  const lead = isEvent(info)
    ? team || t(member && !session.isHost ? "lobby.you_are_in" : "lobby.count_here", counts)
    : t("lobby.count_ready", counts);
  const automatic = !isEvent(info) && (seated >= info.options.players || !info.host);
  const starter = isEvent(info) ? "lobby.you_start_event" : "lobby.you_start";
  const next = automatic ? "lobby.when_ready" : session.isHost ? starter : "lobby.host_starts";
  const hint = you.waiting ? waitingLine(room) : t(next);
  return h("p", { role: "status" }, h("b", null, lead), " ", h("span.note", null, hint));
}

/** @param {RoomState} room */
function nextStep(room) {
  const { isHost } = session;
  const start = () => request({ type: "start" });
  return h(".next-step", null, [
    situation(room),
    h(".row", null, [
      addSeatsNotice(room),
      !(isHost && isEvent(room.info)) && seatButton(room, { class: !isHost && "primary" }),
      readyButton(room, !isHost),
      isHost &&
        button(t("lobby.start"), start, { class: "primary", disabled: !room.headcount.seated }),
    ]),
  ]);
}

/** @param {RoomState} room */
function racersPanel(room) {
  const { info } = room;
  const { seated } = room.headcount;
  const counts = { count: number(seated), seats: number(info.options.players) };
  const addBot = () => request({ type: "add_bot", level: saved.level });
  return panel(".racers", t(isEvent(info) ? "lobby.racers_here" : "lobby.racers", counts), [
    !seated && h("p.note", null, t("lobby.nobody_yet")),
    ...people(
      room,
      session.isHost &&
        seated < info.options.players &&
        h(".row", null, button(t("bots.add"), addBot, { icon: "plus" }), levelChoice()),
    ),
  ]);
}

/** @param {RoomState} room */
function roomTools(room) {
  const { race, info } = room;
  const hostsEvent = session.isHost && isEvent(info);
  const last = race?.results && race.info.id;
  const sameDeal = () => last && request({ type: "rematch", race: last, same_deal: true });
  return h(".row", null, [
    last && button(t("lobby.last_results"), () => (room.lingering = last), SMALL),
    last && session.isHost && !info.chosen_deal && button(t("results.same_deal"), sameDeal, SMALL),
    hostsEvent ? seatButton(room, SMALL) : !isEvent(info) && projectorLink(room),
    room.member && button(t("seat.give_up"), () => request({ type: "stand" }), SMALL),
    clubButton(room),
    ...moderation(room),
    button(t("room.leave"), leaveRoom, SMALL),
  ]);
}

/** @param {RoomState} room */
export function lobbyScreen(room) {
  const { info } = room;
  const hostsEvent = session.isHost && isEvent(info);
  const name = hostsEvent ? "lobby.event-host" : session.isHost ? "lobby" : "lobby.guest";
  const title = info.title || t("phase.lobby");
  const inviting = panel(".inviting", t(hostsEvent ? "invite.event" : "invite"), [
    invite(info.code),
    hostsEvent && projectorLink(room, { class: "" }),
  ]);
  // An event's invite fills the height of its column, so the names go beside it.
  const panels = [racersPanel(room), optionsPanel(room)];
  const [left, right] = hostsEvent ? panels.reverse() : panels;
  return frame({ name, title }, [
    h("h1", null, [
      h("bdi", null, title),
      info.options.public && h("small.badge", null, t("option.public")),
      info.locked && h("small.badge.warning", null, t("lobby.locked")),
    ]),
    guideOffer(room),
    h(".column", null, inviting, left),
    h(".column", null, nextStep(room), right, chatPanel(room), roomTools(room)),
  ]);
}
