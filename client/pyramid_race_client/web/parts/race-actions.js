// What a racer can do besides playing cards: undo, ask for a hint, try again, finish or resign.

/** @import { OwnGame } from "../state/own-game.js" */
/** @import { RaceState, RoomState } from "../state/room.js" */
/** @import { Icon } from "./artwork.js" */
/** @import { Play } from "./input.js" */
import { attempt, request, session } from "../page/app.js";
import { h } from "../page/dom.js";
import { confirmFirst } from "../page/notices.js";
import { t } from "../page/words.js";
import { confetti } from "./artwork.js";
import { chatButton } from "./chat.js";
import { button } from "./controls.js";
import { act } from "./input.js";
import { roomButton } from "./room-menu.js";
import { doneText } from "./wording.js";

const SMALL = { class: "small" };
const PRIMARY = { class: "small primary" };

/** @param {RaceState} race @param {OwnGame} own @returns {Play} */
export function racePlay(race, own) {
  const hint = () =>
    attempt("hint", async () =>
      own.advise(await session.ask({ type: "get_hint", race: own.race })),
    );
  return {
    own,
    isLive() {
      const { clock } = race;
      const current = session.room?.race?.own === own && own.status === "racing";
      return current && clock !== null && !clock.paused && !clock.waitMs;
    },
    move: (move) => session.play(move),
    hint: race.info.options.hints ? hint : undefined,
  };
}

/** Takes back the unsafe removal and all that followed it, or else the last move. @param {Play} play */
function takeBack(play) {
  const { own } = play;
  do act(play, "undo");
  while (own.warning && own.game.previous && play.isLive());
}

/** The ways out of a game that has gone wrong, as far as the room allows them. @param {Play} play */
export function waysBack(play) {
  const { game } = play.own;
  const undo = game.undo && game.previous && button(t("move.undo"), () => takeBack(play), PRIMARY);
  const restart = () => act(play, "restart");
  return [undo, game.retry && button(t("race.restart"), restart, undo ? SMALL : PRIMARY)];
}

/** What lies over the table once there is nothing more to play. @param {RaceState} race @param {Play} play */
export function verdict(race, play) {
  const { own } = play;
  if (own.status !== "racing") {
    const text = doneText(own.status, race.results?.ending, own.game);
    return [own.status === "won" && confetti(), h("p.verdict", { role: "status" }, text)];
  }
  const { game } = own;
  // With no move at all and no way back, the server is about to end the game itself.
  if (!game.isDeadEnd || (game.status === "stuck" && !game.undo && !game.retry)) return null;
  const finish = () => request({ type: "resign", race: own.race });
  return h(".verdict.dead-end", { role: "alert" }, [
    h("p", null, t("race.dead_end")),
    game.retry && own.best > 0 && h("p.note", null, t("race.dead_end.retry", { count: own.best })),
    h(".row.centred", null, waysBack(play), button(t("race.finish"), finish, SMALL)),
  ]);
}

/** @param {RoomState} room @param {RaceState} race @param {Play | null} play Null before the deal. */
export function actions(room, { info }, play) {
  const game = play?.isLive() ? play.own.game : null;
  const { undo, hints, retry } = info.options;
  const restart = () => confirmFirst("race.restart", () => play && act(play, "restart"));
  const resign = () =>
    confirmFirst("race.resign", () => request({ type: "resign", race: info.id }));
  /** @param {string} key @param {Icon} icon @param {() => unknown} onclick @param {unknown} usable */
  const action = (key, icon, onclick, usable) =>
    button(t(key), onclick, { ...SMALL, key, icon, disabled: !usable });
  return h(".actions", null, [
    undo && action("move.undo", "undo", () => play && act(play, "undo"), game?.previous),
    hints && action("race.hint", "hint", () => play?.hint?.(), game),
    retry && action("race.restart", "first", restart, game?.moves),
    chatButton(room),
    roomButton(room),
    action("race.resign", "flag", resign, play?.own.status === "racing"),
  ]);
}
