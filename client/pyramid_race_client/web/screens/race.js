// A race under way, for someone who plays in it and for someone who watches.

/** @import { Entry } from "../game/table.js" */
/** @import { RaceState, RoomState } from "../state/room.js" */
import { Game, goalSize } from "../game/game.js";
import { tableOfGame } from "../game/table.js";
import { request, screenState } from "../page/app.js";
import { h, redrawIn } from "../page/dom.js";
import { confirmFirst } from "../page/notices.js";
import { clockTime, t } from "../page/words.js";
import { smallPyramid } from "../parts/artwork.js";
import { button, link } from "../parts/controls.js";
import { frame } from "../parts/frame.js";
import { inputFor, undo } from "../parts/input.js";
import { seatButton } from "../parts/people.js";
import { gallery, racerSummary, viewpointChoice } from "../parts/racers.js";
import { roomButton, stopButton } from "../parts/room-menu.js";
import { tableView } from "../parts/table.js";

/** A racer's own last position stays this long before the others' tables replace it. */
const LAST_LOOK_MS = 1800;
const RIVALS = 7;
const RIVALS_ON_A_PHONE = 4;

/** @param {RaceState} race */
export function raceClock({ clock, info }) {
  if (!clock) return null;
  const { leftMs, waitMs } = clock;
  if (!clock.paused && leftMs) redrawIn(((waitMs || leftMs) % 1000) + 5);
  const { closing } = clock.said;
  const { rounds } = info.options;
  return h("p.clock", { role: "timer", class: (closing || leftMs < 20_000) && "urgent" }, [
    h("span.spoken", null, t("race.time_left")),
    h("b", null, clockTime(Math.ceil(leftMs / 1000) * 1000)),
    closing
      ? h("small", null, t("race.closing"))
      : rounds > 1 && h("small", null, t("series.round", { round: info.round, rounds })),
  ]);
}

/** What covers the cards while the clock is not running. @param {RoomState} room @param {RaceState} race */
export function clockOverlay(room, { clock, info }) {
  if (clock?.paused)
    return h(".clock-overlay", { role: "status" }, h("p.waiting", null, t("connection.paused")));
  const seconds = Math.ceil((clock?.waitMs ?? 0) / 1000);
  if (!seconds && room.phase !== "countdown") return null;
  return h(".clock-overlay", null, [
    h("p.countdown", { key: seconds, role: "timer" }, Math.max(seconds, 1)),
    h("p", null, t(`option.goal.${info.options.goal}.help`)),
    info.chosen_deal && h("p", null, t(`chosen_deal.${info.chosen_deal}`)),
  ]);
}

/** The leaders and the viewer, as many as there is room for. @param {Entry[]} entries @param {number | null} seat @param {number} goal */
function rivals(entries, seat, goal) {
  const yours = entries.findIndex((entry) => entry.seat === seat);
  const among = (/** @type {number} */ at, /** @type {number} */ room) =>
    at === yours || at < room - (yours >= room ? 1 : 0);
  const lines = entries.flatMap((entry, at) => {
    if (!among(at, RIVALS)) return [];
    const props = {
      key: entry.seat,
      class: [at === yours && "yours", !among(at, RIVALS_ON_A_PHONE) && "minor"],
    };
    return h("li.rival", props, smallPyramid(entry.gone), racerSummary(entry, entries, goal));
  });
  return h("ol.rivals", { "aria-label": t("race.standings") }, lines);
}

/** @param {RoomState} room @param {RaceState} race */
function playing(room, race) {
  const { own, info } = race;
  const { options } = info;
  const game = own?.game ?? new Game([], options);
  const table = tableOfGame(game);
  const resign = () =>
    confirmFirst("race.resign", () => request({ type: "resign", race: info.id }));
  const over = own && own.status !== "racing";
  const stuck = own && options.undo && game.status === "stuck";
  return frame(
    { name: "race", title: t(`phase.${room.phase}`), middle: raceClock(race), fills: true },
    [
      h("h1.spoken", null, t(`phase.${room.phase}`)),
      rivals(race.entries(), own?.seat ?? room.you.seat, goalSize(options)),
      h(".felt", null, [
        own
          ? tableView(table, { input: inputFor(own) })
          : h(
              ".undealt",
              { key: "undealt", "aria-hidden": true },
              tableView({ ...table, stockTop: null }),
            ),
        (over || stuck) &&
          h(
            "p.verdict",
            { role: "status", class: !over && "aside" },
            t(over ? `done.${own.status}` : "race.stuck"),
          ),
        clockOverlay(room, race),
      ]),
      h(".actions", null, [
        options.undo &&
          button(t("move.undo"), undo, { icon: "undo", class: "small", disabled: !game.previous }),
        roomButton(room),
        button(t("race.resign"), resign, { icon: "flag", class: "small", disabled: !own || over }),
      ]),
    ],
  );
}

/** @param {RoomState} room @param {RaceState} race */
function watching(room, race) {
  const entries = race.entries();
  const { own, info } = race;
  const status = own
    ? t(`done.${own.status}`)
    : t(room.you.waiting ? "seat.waiting" : "watch.watching");
  return frame({ name: "watch", title: t("phase.racing"), middle: raceClock(race), fills: true }, [
    h(".toolbar", null, [
      h("h1", { class: own?.status }, status),
      viewpointChoice(entries),
      h(
        ".row",
        null,
        seatButton(room, { class: "small" }),
        roomButton(room),
        stopButton(room) || link("", { class: "button small" }, t("room.leave")),
      ),
    ]),
    h(
      ".stage",
      null,
      gallery(entries, goalSize(info.options), own?.seat),
      clockOverlay(room, race),
    ),
  ]);
}

/** Whether a racer whose game has just ended still has their own table before them. @param {RoomState} room @param {RaceState} race */
export function onOwnTable(room, race) {
  const look = screenState(`last look ${race.info.id}`, () => ({ played: false, until: 0 }));
  if (room.racing) return (look.played = true);
  if (!look.played || !["won", "stuck"].includes(race.own?.status ?? "")) return false;
  look.until ||= performance.now() + LAST_LOOK_MS;
  const left = look.until - performance.now();
  if (left > 0) redrawIn(left);
  return left > 0;
}

/** @param {RoomState} room @param {RaceState} race */
export const raceScreen = (room, race) => (onOwnTable(room, race) ? playing : watching)(room, race);
