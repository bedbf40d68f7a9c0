// What comes after a race's results: the next round, a rematch, or a way out.

/** @import { Level, Preset, Request, Series } from "../protocol.js" */
/** @import { RaceState, RoomState } from "../state/room.js" */
import { presetOf } from "../game/game.js";
import { quickMatch, request, session } from "../page/app.js";
import { h, redrawIn } from "../page/dom.js";
import { confirmFirst } from "../page/notices.js";
import { saved } from "../page/saved.js";
import { clockTime, t } from "../page/words.js";
import { LEVELS } from "../protocol.js";
import { button, link } from "./controls.js";
import { isEvent } from "./options.js";
import { openRoomMenu } from "./room-menu.js";
import { addSeatsNotice, readyButton, seatButton } from "./seats.js";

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

/**
 * The next challenge for someone who has beaten the bots: a Fair deal, and then each better level.
 * @param {RoomState} room
 * @param {RaceState} race
 * @returns {{label: string, requests: Request[], level?: Level} | null}
 */
function stepUp({ info }, { own, results, info: { chosen_deal } }) {
  const bots = info.seats.filter(({ level }) => level);
  const yours = results?.standings.find(({ seat }) => seat === own?.seat);
  if (!bots.length || chosen_deal || yours?.status !== "won" || yours.place > 1) return null;
  if (info.options.deals === "easy") {
    const label = t("results.step_up.deals");
    return { label, requests: [{ type: "configure", options: { deals: "no_guess" } }] };
  }
  const beaten = LEVELS.filter((level) => bots.some((bot) => bot.level === level));
  const level = LEVELS[LEVELS.indexOf(beaten[beaten.length - 1]) + 1];
  if (!level) return null;
  /** @type {Request[]} */
  const requests = bots.flatMap(({ player }) => [
    { type: "kick", player },
    { type: "add_bot", level },
  ]);
  return { label: t("results.step_up.bots", { level: t(`level.${level}`) }), requests, level };
}

/** @param {RoomState} room @param {RaceState} race */
function afterRace(room, race) {
  const { info, member } = room;
  const { isHost } = session;
  const open = info.phase === "lobby";
  /** Leaves the results, opening the lobby if nobody has yet. @param {Request[]} then */
  const moveOn = (then, same_deal = false) => {
    /** @type {Request} */
    const rematch = { type: "rematch", race: race.info.id, same_deal };
    const requests = [...(isHost || !open ? [rematch] : []), ...then];
    return async () => (await request(...requests)) && room.moveOn();
  };
  const toLobby = (props = {}) => button(t("results.to_lobby"), moveOn([]), props);
  if (isEvent(info)) return [(isHost || open) && toLobby(), !isHost && seatButton(room)];
  if (!member && !isHost) return [open ? toLobby(PRIMARY) : seatButton(room, PRIMARY)];
  // With nobody else to wait for, the next race starts at once.
  const alone = room.seatedAlone;
  /** @type {Request[]} */
  const go = alone && isHost ? [{ type: "start" }] : member ? [{ type: "ready" }] : [];
  const sameDeal = isHost && button(t("results.same_deal"), moveOn(go, true));
  if (!member) return [toLobby(PRIMARY), sameDeal, addSeatsNotice(room)];
  const again = (props = {}) =>
    button(t(alone ? "results.again" : "results.rematch"), moveOn(go), props);
  const preset = /** @type {Preset} */ (presetOf(race.info.options));
  if (info.kind === "quick" || race.info.rated || race.info.unrated) {
    const another = (props = {}) => button(t("quick.again"), () => quickMatch(preset), props);
    return alone ? [again(PRIMARY), toLobby()] : [another(PRIMARY), again()];
  }
  const step = alone && isHost && stepUp(room, race);
  if (!step) return [again(PRIMARY), sameDeal, toLobby(), addSeatsNotice(room)];
  const climb = () => {
    saved.level = step.level ?? saved.level;
    return moveOn([...step.requests, ...go])();
  };
  return [button(step.label, climb, PRIMARY), again(), toLobby()];
}

/** The buttons under a race's outcome. @param {RoomState} room @param {RaceState} race */
export function nextActions(room, race) {
  const { daily } = race.info;
  if (daily) return [link(`?daily=${daily}`, { class: "button primary" }, t("daily.see_table"))];
  const round = roundToCome(room);
  return round ? betweenRounds(room, race, round) : afterRace(room, race);
}
