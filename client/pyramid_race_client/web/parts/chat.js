// A room's chat.

/** @import { Chat } from "../protocol.js" */
/** @import { RoomState } from "../state/room.js" */
import { request, screenState, session } from "../page/app.js";
import { h, redraw } from "../page/dom.js";
import { closeDialog, openDialog } from "../page/notices.js";
import { t } from "../page/words.js";
import { REACTIONS } from "../state/room.js";
import { icon } from "./artwork.js";
import { button, entryForm, panel } from "./controls.js";
import { showPerson } from "./people.js";
import { nameOf } from "./wording.js";

/** @type {WeakMap<object, number>} */
const lineIds = new WeakMap();
let linesSeen = 0;
/** The last line that each room's chat has had on the screen. @type {WeakMap<RoomState, Chat | undefined>} */
const lastRead = new WeakMap();

/** A window with space for the chat beside the cards. */
const spacious = matchMedia(
  "(min-width: 56rem) and (min-height: 40rem) and (min-aspect-ratio: 5/4)",
);
spacious.addEventListener("change", redraw);

/** @param {RoomState} room */
const unmutedLines = (room) => room.chat.filter(({ player }) => !session.muted.includes(player));

/** The lines that are worth opening the chat for. @param {RoomState} room */
const writtenLines = (room) => unmutedLines(room).filter(({ text }) => !REACTIONS.includes(text));

/** The chat beside a race, where the window has space for it. @param {RoomState} room */
export const sideChat = (room) => spacious.matches && room.hasCompany && chatPanel(room);

/** Opens the chat during a race where `sideChat` has no space, with a dot while lines are unread. @param {RoomState} room */
export function chatButton(room) {
  if (spacious.matches || !room.hasCompany) return null;
  const [latest, read] = [writtenLines(room).at(-1), lastRead.get(room)];
  // A reconnection brings the same lines as new objects.
  const seen = latest?.player === read?.player && latest?.text === read?.text;
  const unread = latest && !seen && latest.player !== session.player?.id;
  const open = () => openDialog("chat", () => [h(".stack.chat", null, chatParts(room))]);
  return button(t("chat"), open, {
    icon: "chat",
    class: ["small", unread && "unread"],
    "aria-description": unread ? t("chat.unread") : null,
  });
}

/** @param {RoomState} room */
function reactionBar(room) {
  const react = async (/** @type {string} */ text) =>
    (await request({ type: "say", text })) && room.phase === "racing" && closeDialog();
  return h(
    ".reactions",
    { role: "group", "aria-label": t("chat.react") },
    REACTIONS.map((text) => h("button.tool", { onclick: () => react(text) }, text)),
  );
}

/** One tap away from the cards, where `sideChat` has no space. @param {RoomState} room */
export function raceReactions(room) {
  // By the race's entrants, since a row that came or went in mid-race would move the cards.
  const { count, racers = [] } = room.race?.info ?? {};
  const people = count ?? racers.filter(({ bot, ghost }) => !bot && !ghost).length;
  return !spacious.matches && room.info.chat && people > 1 && reactionBar(room);
}

/** @param {RoomState} room */
export function chatPanel(room) {
  return panel(".chat", t("chat"), chatParts(room));
}

/** @param {RoomState} room */
function chatParts(room) {
  const lines = unmutedLines(room);
  lastRead.set(room, writtenLines(room).at(-1));
  const view = screenState("chat", () => ({ following: true }));
  const log = {
    role: "log",
    tabindex: 0,
    "aria-label": t("chat"),
    onscroll: (/** @type {{target: Element}} */ { target }) => {
      view.following = target.scrollHeight - target.scrollTop - target.clientHeight < 24;
    },
    updated: (/** @type {Element} */ element) =>
      view.following && element.scrollTo(0, element.scrollHeight),
  };
  // A name that was replaced or changed is not left standing on earlier lines.
  const present = [...room.info.seats, ...room.watchers.members];
  const lineView = (/** @type {(typeof lines)[0]} */ line) => {
    if (!lineIds.has(line)) lineIds.set(line, linesSeen++);
    const speaker = present.find(({ player }) => player === line.player) ?? line;
    const onclick = () => showPerson(room, speaker);
    return h("p", { key: lineIds.get(line) }, [
      h("button.speaker", { onclick, tabindex: -1 }, nameOf(speaker, present)),
      " ",
      h("bdi", null, line.text),
    ]);
  };
  const field = {
    "aria-label": t("chat.message"),
    placeholder: t("chat.message"),
    enterkeyhint: "send",
    draft: `chat ${room.info.code}`,
    // Escape hands the keyboard back to the cards.
    onkeydown: (/** @type {{key: string, target: HTMLElement}} */ { key, target }) =>
      key === "Escape" && target.blur(),
  };
  const send = h("button.tool", { "aria-label": t("chat.send") }, icon("send"));
  const logView = h(".log", log, lines.map(lineView));
  if (!room.info.chat) return [logView, h("p.note", null, t("error.chat_off"))];
  const heldBack = room.race && !room.race.results && !room.racing;
  return [
    logView,
    heldBack && h("p.note.audience", null, t("chat.audience")),
    reactionBar(room),
    entryForm(field, send, (text) => request({ type: "say", text })),
  ];
}
