// Who is in a room, and what can be done about each of them.

/** @import { Child } from "../page/dom.js" */
/** @import { Named } from "../game/table.js" */
/** @import { Member } from "../protocol.js" */
/** @import { RoomState } from "../state/room.js" */
import { request, session } from "../page/app.js";
import { h } from "../page/dom.js";
import { closeDialog, confirmFirst, openDialog } from "../page/notices.js";
import { t } from "../page/words.js";
import { icon } from "./artwork.js";
import { button, entryForm, nameOf, nameText, tool } from "./controls.js";
import { rename } from "./frame.js";

/** @param {RoomState} room @param {Named & {player: string, level?: string | null}} person */
export function showPerson(room, person) {
  const { player } = person;
  const closing = async (/** @type {Promise<boolean>} */ done) => (await done) && closeDialog();
  const nameForm = (
    /** @type {string} */ label,
    /** @type {(name: string) => Promise<boolean>} */ change,
  ) =>
    entryForm(
      { "aria-label": label, value: person.name },
      h("button.button", null, label),
      (name) => closing(change(name)),
    );

  if (player === session.player?.id) {
    return openDialog("name.yours", () => [nameForm(t("name.change"), rename)]);
  }
  const muted = session.muted.includes(player);
  const kick = () => request({ type: "kick", player });
  const removable =
    session.isHost &&
    (room.info.phase === "lobby" ||
      room.info.phase === "results" ||
      !room.info.seats.some((seat) => seat.player === player));
  openDialog("person", () => [
    h("p", null, nameOf(person), h("small.tag", null, `#${person.tag}`)),
    session.isHost &&
      nameForm(t("person.replace_name"), (name) => request({ type: "replace_name", player, name })),
    h(".row", null, [
      button(t(muted ? "person.unmute" : "person.mute"), () =>
        closing(request({ type: "mute", player, on: !muted })),
      ),
      removable &&
        button(
          t("person.kick"),
          () => confirmFirst("person.kick", kick, { name: nameText(person) }),
          { class: "danger" },
        ),
    ]),
  ]);
}

/** @param {RoomState} room @param {Member} member */
function personLine(room, member) {
  const everyone = [...room.info.seats, ...room.watchers.members];
  const { player } = member;
  const name = nameText(member);
  const badges = [
    member.level && t(`level.${member.level}`),
    player === room.info.host && t("role.host"),
    player === session.player?.id && t("role.you"),
    session.muted.includes(player) && t("person.muted"),
  ];
  const ready = member.ready ? "lobby.ready" : "lobby.not_ready";
  const between = room.info.phase === "lobby" || room.info.next_round_ms !== null;
  const program = member.ghost || member.level !== null;
  return h("li.person", { key: player }, [
    between &&
      member.seat !== null &&
      h(
        "span.readiness",
        { class: member.ready && "ready", role: "img", "aria-label": t(ready), title: t(ready) },
        icon("check"),
      ),
    h("span.who", null, [
      nameOf(member, everyone),
      badges.map((badge) => badge && h("small.badge", null, badge)),
      !member.connected && h("small.badge.warning", null, t("status.disconnected")),
    ]),
    program
      ? session.isHost &&
        between &&
        tool("spent", t("person.remove", { name }), () => request({ type: "kick", player }))
      : tool("more", t("person.more", { name }), () => showPerson(room, member)),
  ]);
}

/** @param {RoomState} room @param {Child} underSeats */
export function people(room, underSeats = null) {
  const { count, members } = room.watchers;
  const list = (/** @type {Member[]} */ listed) =>
    listed.length > 0 &&
    h(
      "ul.people",
      null,
      listed.map((member) => personLine(room, member)),
    );
  return [
    list(room.info.seats),
    underSeats,
    count > 0 && h("h3", null, t("watching", { count })),
    list(members),
  ];
}

/** Lets a spectator ask for a seat, or stop waiting for one. @param {RoomState} room */
export function seatButton({ you, info }, props = {}) {
  if (you.seat !== null || info.kind !== "lobby") return null;
  if (you.waiting) return button(t("seat.stop_waiting"), () => request({ type: "stand" }));
  const free = info.phase === "lobby" && info.seats.length < info.options.players;
  return button(t(free ? "seat.take" : "seat.wait"), () => request({ type: "sit" }), props);
}
