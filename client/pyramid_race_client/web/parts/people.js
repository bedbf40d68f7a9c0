// Who is in a room, and what can be done about each of them.

/** @import { Child } from "../page/dom.js" */
/** @import { Named } from "../game/table.js" */
/** @import { Member, Request, Row } from "../protocol.js" */
/** @import { RoomState } from "../state/room.js" */
import { request, session } from "../page/app.js";
import { h } from "../page/dom.js";
import { closeDialog, confirmFirst, openDialog } from "../page/notices.js";
import { number, t } from "../page/words.js";
import { icon } from "./artwork.js";
import { button, entryForm, figures, tool } from "./controls.js";
import { rename } from "./identity.js";
import { isEvent } from "./options.js";
import { medal } from "./outcome.js";
import { openRoster } from "./roster.js";
import { nameInWords, nameOf, teamBadge, teamName } from "./wording.js";

/**
 * A member, a row of the room's table, or the speaker of a chat line.
 * @typedef {Named & {player: string, seat?: number | null}} Person
 */

/** More names than this are drawn side by side. */
const MOST_LINES = 8;

/** @param {RoomState} room */
const betweenRaces = ({ info }) => info.phase === "lobby" || info.phase === "results";

/** @param {RoomState} room */
const teamsOf = ({ info }) => Array.from({ length: info.options.teams }, (_, at) => at + 1);

/** @param {RoomState} room @param {Person} person @param {() => void} done Called after an action. */
export function showPerson(room, person, done = closeDialog) {
  const { player } = person;
  const ask = async (/** @type {Request} */ asked) => (await request(asked)) && done();
  const nameForm = (/** @type {string} */ label, /** @type {(name: string) => unknown} */ change) =>
    entryForm({ "aria-label": label, value: person.name }, h("button.button", null, label), change);
  const teamChoice = () =>
    session.isHost &&
    person.team &&
    betweenRaces(room) &&
    h(".stack.tight", null, [
      h("h3", null, t("person.move")),
      h(
        ".row",
        null,
        teamsOf(room)
          .filter((team) => team !== person.team)
          .map((team) => button(teamName(team), () => ask({ type: "set_team", player, team }))),
      ),
    ]);

  if (player === session.player?.id) {
    return openDialog("name.yours", () => [
      nameForm(t("name.change"), async (name) => (await rename(name)) && done()),
      teamChoice(),
    ]);
  }
  const muted = session.muted.includes(player);
  const program = person.bot || person.ghost;
  const asking = (/** @type {string} */ action, /** @type {Request} */ asked, props = {}) =>
    button(
      t(action),
      () => confirmFirst(action, () => ask(asked), { name: nameInWords(person) }),
      props,
    );
  const seated = person.seat || room.info.seats.some((seat) => seat.player === player);
  openDialog("person", () => [
    h("p", null, nameOf(person), h("small.tag", null, `#${person.tag}`)),
    teamChoice(),
    session.isHost &&
      nameForm(t("person.replace_name"), (name) => ask({ type: "replace_name", player, name })),
    h(".row", null, [
      button(t(muted ? "person.unmute" : "person.mute"), () =>
        ask({ type: "mute", player, on: !muted }),
      ),
      session.isHost && !program && asking("person.make_host", { type: "make_host", player }),
      session.isHost &&
        (betweenRaces(room) || !seated) &&
        asking("person.kick", { type: "kick", player }, { class: "danger" }),
    ]),
  ]);
}

/** @param {RoomState} room @param {Member} member @param {Member[]} everyone @param {boolean} crowd */
function personLine(room, member, everyone, crowd) {
  const { info } = room;
  const { player } = member;
  const name = nameInWords(member, everyone);
  const yours = player === session.player?.id;
  const badges = [
    member.level && t(`level.${member.level}`),
    player === info.host && t("role.host"),
    yours && t("role.you"),
    session.muted.includes(player) && t("person.muted"),
  ];
  const ready = member.ready ? "lobby.ready" : "lobby.not_ready";
  const gathering = !isEvent(info) && (info.phase === "lobby" || room.nextRoundMs !== null);
  const more = tool("more", t("person.more", { name }), () => showPerson(room, member));
  const remove = () => request({ type: "kick", player });
  // In a crowd the whole name is the button, which must not remove anyone unasked.
  const programTool =
    session.isHost &&
    betweenRaces(room) &&
    (crowd || member.team ? more : tool("spent", t("person.remove", { name }), remove));
  return h("li.person", { key: player, class: [yours && "yours", !member.connected && "away"] }, [
    gathering &&
      member.seat !== null &&
      h(
        "span.readiness",
        { class: member.ready && "ready", role: "img", "aria-label": t(ready), title: t(ready) },
        icon("check"),
      ),
    h("span.who", null, [
      nameOf({ ...member, team: null }, everyone),
      badges.map((badge) => badge && h("small.badge", null, badge)),
      !member.connected && h("small.badge.warning", null, t("status.disconnected")),
    ]),
    member.ghost || member.level !== null ? programTool : more,
  ]);
}

/** @param {RoomState} room @param {Child} underSeats */
export function people(room, underSeats = null) {
  const { seats, excerpt } = room.info;
  const { count, members } = room.watchers;
  const { seated, teams: sizes } = room.headcount;
  const everyone = [...seats, ...members];
  const list = (/** @type {Member[]} */ listed, crowd = listed.length > MOST_LINES) =>
    listed.length > 0 &&
    h(
      "ul.people",
      { class: crowd && "crowd" },
      listed.map((member) => personLine(room, member, everyone, crowd)),
    );
  const teamList = (/** @type {number} */ team) => {
    const listed = seats.filter((member) => member.team === team);
    const size = h("small.note", null, number(sizes?.[team - 1] ?? listed.length));
    return h("section", { key: team }, [
      h("h3", null, teamBadge(team), size),
      list(listed, seated > MOST_LINES),
    ]);
  };
  const shuffle = () => request({ type: "shuffle_teams" });
  const teams = teamsOf(room);
  return [
    teams.length ? h(".teams", null, teams.map(teamList)) : list(seats, seated > MOST_LINES),
    excerpt && h("p.note", null, t("lobby.and_more", { more: number(seated - seats.length) })),
    h(".row.tools-row", null, [
      excerpt && findButton(room),
      session.isHost &&
        teams.length > 0 &&
        seated > 1 &&
        betweenRaces(room) &&
        button(t("lobby.shuffle"), shuffle, { class: "small", icon: "redeal" }),
    ]),
    underSeats,
    count > 0 && h("h3", null, t("watching", { count })),
    list(members),
  ];
}

/**
 * Opens the whole table of a room that is too large to list.
 * @param {RoomState} room
 * @param {(row: Row) => unknown} [pick] What choosing a name does, in place of showing the person.
 */
export function findButton(room, pick) {
  const draw = (/** @type {Row[]} */ rows, /** @type {() => void} */ reopen) => {
    const raced = rows.some(({ status }) => status);
    const totals = rows.some(({ total }) => typeof total === "number");
    const choose = (/** @type {Row} */ row) => () => {
      if (!pick) return showPerson(room, row, reopen);
      closeDialog();
      pick(row);
    };
    const lines = rows.map((row) => ({
      cells: [
        raced ? medal(row.place) : row.place,
        h("button.choice", { onclick: choose(row) }, nameOf(row, rows)),
        ...(raced ? [number((totals ? row.total : row.cleared) ?? 0)] : []),
      ],
      yours: row.player === session.player?.id,
    }));
    const columns = raced ? ["place", "name", totals ? "total" : "cleared"] : ["seat", "name"];
    const headings = columns.map((column) => t(`column.${column}`));
    return figures(t("roster"), headings, lines);
  };
  const open = () => openRoster((query) => session.ask({ type: "get_table", ...query }), draw);
  return button(t("roster.find"), open, { class: "small", icon: "search" });
}
