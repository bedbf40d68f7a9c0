// A room on a big screen that the racers can see too, so it shows no cards unless asked to.

/** @import { RaceState, RoomState } from "../state/room.js" */
import { goalSize } from "../game/game.js";
import { screenState, session } from "../page/app.js";
import { h } from "../page/dom.js";
import { t } from "../page/words.js";
import { smallPyramid } from "../parts/artwork.js";
import { chart } from "../parts/chart.js";
import { button, panel } from "../parts/controls.js";
import { frame } from "../parts/frame.js";
import { invite } from "../parts/invite.js";
import { nextRound } from "../parts/next-race.js";
import { seriesPanel, standingsTable } from "../parts/outcome.js";
import { gallery, racerSummary, tiles, viewpointChoice } from "../parts/racers.js";
import { nameOf } from "../parts/wording.js";
import { clockOverlay, raceClock } from "./race.js";
import { outcomeTitle } from "./results.js";
import { notInRoomScreen } from "./room.js";

/** @param {RoomState} room */
function projectorLobby({ info: { code, seats, options } }) {
  const names = seats.map((member) =>
    h("li", { key: member.player, class: member.ready && "ready" }, nameOf(member, seats)),
  );
  return frame({ name: "projector-lobby" }, [
    h("h1", null, t("projector.join")),
    invite(code, false),
    h("h2", null, t("lobby.racers", { count: seats.length, seats: options.players })),
    h("ul.roster", null, names),
  ]);
}

/** @param {RoomState} room @param {RaceState} race */
function progress(room, race) {
  const shown = screenState(`cards ${race.info.id}`, () => ({ cards: false }));
  const entries = race.entries();
  const { options } = race.info;
  const goal = goalSize(options);
  const toggle = () => (shown.cards = !shown.cards);
  return frame({ name: "watch.projected", middle: raceClock(race), fills: true }, [
    h(".toolbar", null, [
      h("h1", null, t("race.standings")),
      shown.cards && viewpointChoice(entries),
      options.spectate !== "off" &&
        button(t(shown.cards ? "projector.hide_cards" : "projector.show_cards"), toggle, {
          class: "small",
        }),
    ]),
    h(".stage", null, [
      shown.cards
        ? gallery(entries, goal)
        : tiles(entries, (entry) => [
            h(".faceless", null, smallPyramid(entry.gone)),
            racerSummary(entry, entries, goal),
          ]),
      clockOverlay(room, race),
    ]),
  ]);
}

export function projectorScreen() {
  const { room } = session;
  if (!room) return notInRoomScreen();
  const { race, info } = room;
  if (!race || info.phase === "lobby") return projectorLobby(room);
  const { results } = race;
  if (!results) return progress(room, race);
  return frame({ name: "results.projected" }, [
    h("header.outcome", null, h("h1", null, outcomeTitle(room, results)), nextRound(room)),
    info.series && info.series.rounds > 1 && seriesPanel(info.series, undefined),
    panel(".wide", null, standingsTable(results.standings, { racers: race.info.racers })),
    panel(".wide", t("results.chart"), chart(results, goalSize(race.info.options), undefined)),
  ]);
}
