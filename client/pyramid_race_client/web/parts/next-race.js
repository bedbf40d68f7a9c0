// What comes after a race's results: the next round, a rematch, or a way out.

/** @import { Preset, Request, Series } from "../protocol.js" */
/** @import { RaceState, RoomState } from "../state/room.js" */
import { presetOf } from "../game/game.js";
import { quickMatch, request, session } from "../page/app.js";
import { h, redrawIn } from "../page/dom.js";
import { confirmFirst } from "../page/notices.js";
import { clockTime, t } from "../page/words.js";
import { button, link } from "./controls.js";
import { isEvent } from "./options.js";
import { addSeatsNotice, readyButton, seatButton } from "./people.js";
import { openRoomMenu } from "./room-menu.js";

const PRIMARY = { class: "primary" };

/** The series that these results belong to. It outlives the room's return to its lobby. @param {RoomState} room */
export function seriesOf({ info, race }) {
  const series = (info.phase === "results" && info.series) || race?.results?.series;
  return series && series.rounds > 1 ? series : null;
}

/** @param {Series} series */
export const isOver = ({ winner, played, rounds }) => winner !== null || played >= rounds;

/** @param {RoomState} room */
function roundToCome(room) {
  const series = seriesOf(room);
  return room.info.phase === "results" && series && !isOver(series) ? series.played + 1 : null;
}

/** When the next round of a series starts. @param {RoomState} room */
export function nextRound(room) {
  const round = roundToCome(room);
  const { nextRoundMs, info } = room;
  if (!round) return null;
  if (nextRoundMs === null) {
    const text = t(info.paused ? "series.paused" : "series.host_starts", { round });
    return (info.paused || !session.isHost) && h("p.next-round", { role: "status" }, text);
  }
  if (nextRoundMs) redrawIn((nextRoundMs % 1000) + 5);
  const time = clockTime(nextRoundMs + 999);
  return h("p.next-round", { role: "timer" }, t("series.next", { time }));
}

/** @param {RoomState} room @param {RaceState} race @param {number} round */
function betweenRounds(room, race, round) {
  const { info } = room;
  if (!session.isHost) return [!info.paused && readyButton(room), seatButton(room, PRIMARY)];
  const pause = () => request({ type: "pause", on: !info.paused });
  const stop = () => request({ type: "stop", race: race.info.id });
  return [
    button(t("series.start", { round }), () => request({ type: "start" }), PRIMARY),
    !info.paused && readyButton(room, false),
    !isEvent(info) &&
      button(t(info.paused ? "series.resume" : "series.pause"), pause, {
        icon: info.paused ? "play" : "pause",
      }),
    addSeatsNotice(room),
    info.options.teams > 0 &&
      button(t("option.teams"), () => openRoomMenu(room), { icon: "people" }),
    button(t("series.stop"), () => confirmFirst("series.stop", stop)),
  ];
}

/** @param {RoomState} room @param {RaceState} race */
function afterRace(room, race) {
  const { info, member } = room;
  const { isHost } = session;
  const open = info.phase === "lobby";
  /** Leaves the results, opening the lobby if nobody has yet. @param {Request | null} then */
  const moveOn = (then, same_deal = false) => {
    /** @type {Request} */
    const rematch = { type: "rematch", race: race.info.id, same_deal };
    const requests = [...(isHost || !open ? [rematch] : []), ...(then ? [then] : [])];
    return async () => (await request(...requests)) && room.moveOn();
  };
  const toLobby = (props = {}) => button(t("results.to_lobby"), moveOn(null), props);
  if (isEvent(info)) return [(isHost || open) && toLobby(), !isHost && seatButton(room)];
  if (!member && !isHost) return [open ? toLobby(PRIMARY) : seatButton(room, PRIMARY)];
  // With nobody else to wait for, the next race starts at once.
  const alone =
    member &&
    !info.excerpt &&
    !room.watchers.waiting &&
    info.seats.every((each) => each === member || each.ghost || each.level !== null);
  /** @type {Request | null} */
  const go = alone && isHost ? { type: "start" } : member ? { type: "ready" } : null;
  const sameDeal = isHost && button(t("results.same_deal"), moveOn(go, true));
  if (!go) return [toLobby(PRIMARY), sameDeal, addSeatsNotice(room)];
  const again = (props = {}) =>
    button(t(alone ? "results.again" : "results.rematch"), moveOn(go), props);
  const preset = /** @type {Preset} */ (presetOf(race.info.options));
  if (info.kind === "quick" || race.info.rated || race.info.unrated) {
    const another = (props = {}) => button(t("quick.again"), () => quickMatch(preset), props);
    return alone ? [again(PRIMARY), toLobby()] : [another(PRIMARY), again()];
  }
  return [again(PRIMARY), sameDeal, toLobby(), addSeatsNotice(room)];
}

/** The buttons under a race's outcome. @param {RoomState} room @param {RaceState} race */
export function nextActions(room, race) {
  const { daily } = race.info;
  if (daily) return [link(`?daily=${daily}`, { class: "button primary" }, t("daily.see_table"))];
  const round = roundToCome(room);
  return round ? betweenRounds(room, race, round) : afterRace(room, race);
}
