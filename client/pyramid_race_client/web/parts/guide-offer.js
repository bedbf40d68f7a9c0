// The guided deal, for a newcomer who is waiting for a race.

/** @import { RoomState } from "../state/room.js" */
import { screenState, session } from "../page/app.js";
import { h } from "../page/dom.js";
import { saved } from "../page/saved.js";
import { t } from "../page/words.js";
import { button, panel } from "./controls.js";

/** Whether the guided deal is shown. The next race ends it, at once and for good. @param {RoomState} room */
export const learning = (room) =>
  screenState(`guide after ${room.race?.info.id}`, () => ({ on: false }));

/** @param {RoomState} room */
export function guideOffer(room) {
  if (saved.taught || saved.hasWon || session.isHost) return null;
  return panel(".guide-offer", null, [
    h("p", null, h("b", null, t("lobby.new_here")), " ", t("lobby.learn.help")),
    button(t("lobby.learn"), () => (learning(room).on = true), { icon: "play" }),
  ]);
}
