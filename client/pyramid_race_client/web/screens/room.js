// What an invite opens: the way in, then the screen of the room's phase.

import { followAddress, session } from "../page/app.js";
import { h } from "../page/dom.js";
import { saved } from "../page/saved.js";
import { hasWords, t } from "../page/words.js";
import { entryForm, panel } from "../parts/controls.js";
import { frame, messageScreen, rename } from "../parts/frame.js";
import { lessons } from "../parts/how-to-play.js";
import { lobbyScreen } from "./lobby.js";
import { onOwnTable, raceScreen } from "./race.js";
import { resultsScreen } from "./results.js";

/** Trying again would not help with these. */
const FINAL = [
  "error.no_such_room",
  "error.kicked",
  "removed.kicked",
  "removed.closed",
  "removed.failed",
];

/** A first visit asks for a name, and offers one. */
function nameScreen() {
  const enter = async (/** @type {string} */ name) => {
    if (await rename(name.trim() || saved.name)) followAddress();
  };
  const field = {
    id: "name",
    placeholder: saved.name,
    required: false,
    autocomplete: "nickname",
    enterkeyhint: "go",
    mount: (/** @type {HTMLElement} */ element) =>
      matchMedia("(pointer: fine)").matches && element.focus(),
  };
  return frame({ name: "ask-name" }, [
    panel("", null, [
      h("h1", null, t("invite.invited")),
      h(".stack.tight", null, [
        h("label.label", { for: "name" }, t("name.yours")),
        entryForm(field, h("button.button.primary", null, t("join")), enter),
      ]),
    ]),
    panel("", t("howto.title"), lessons()),
  ]);
}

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

export function roomScreen() {
  const { room } = session;
  if (!saved.named && !room) return nameScreen();
  if (!room) return notInRoomScreen();
  const { race, phase } = room;
  if (!race || phase === "lobby") return lobbyScreen(room);
  if (race.results && !onOwnTable(room, race)) return resultsScreen(room, race, race.results);
  return raceScreen(room, race);
}
