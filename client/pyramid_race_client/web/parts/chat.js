// A room's chat.

/** @import { RoomState } from "../state/room.js" */
import { request, screenState, session } from "../page/app.js";
import { h } from "../page/dom.js";
import { t } from "../page/words.js";
import { icon } from "./artwork.js";
import { entryForm, nameOf, panel } from "./controls.js";
import { showPerson } from "./people.js";

/** @type {WeakMap<object, number>} */
const lineIds = new WeakMap();
let linesSeen = 0;

/** @param {RoomState} room */
export const unmutedLines = (room) =>
  room.chat.filter(({ player }) => !session.muted.includes(player));

/** @param {RoomState} room */
export function chatPanel(room) {
  return panel(".chat", t("chat"), chatParts(room));
}

/** @param {RoomState} room */
export function chatParts(room) {
  const lines = unmutedLines(room);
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
  };
  const send = h("button.tool", { "aria-label": t("chat.send") }, icon("send"));
  return [
    h(".log", log, lines.map(lineView)),
    room.info.chat
      ? entryForm(field, send, (text) => request({ type: "say", text }))
      : h("p.note", null, t("error.chat_off")),
  ];
}
