// A race under way, for someone who plays in it and for someone who watches.

/** @import { Request } from "../protocol.js" */
/** @import { RaceState, RoomState } from "../state/room.js" */
import { Game, goalSize } from "../game/game.js";
import { tableOfGame } from "../game/table.js";
import { leaveRoom, request, screenState, session } from "../page/app.js";
import { h, redrawIn } from "../page/dom.js";
import { saved } from "../page/saved.js";
import { clockTime, hasWords, t } from "../page/words.js";
import { chatButton, raceReactions, sideChat } from "../parts/chat.js";
import { button } from "../parts/controls.js";
import { frame } from "../parts/frame.js";
import { pairsChart } from "../parts/how-to-play.js";
import { inputFor } from "../parts/input.js";
import { rivals, scoreline } from "../parts/live-standings.js";
import { isEvent } from "../parts/options.js";
import { findButton } from "../parts/people.js";
import { promptOf, promptView } from "../parts/prompt.js";
import { actions, racePlay, verdict, waysBack } from "../parts/race-actions.js";
import { gallery, MOST_TABLES, viewpoint, viewpointChoice } from "../parts/racers.js";
import { roomButton, stopButton } from "../parts/room-menu.js";
import { seatButton, waitingLine } from "../parts/seats.js";
import { tableView } from "../parts/table.js";
import { doneText, teamName } from "../parts/wording.js";

/** A racer's own last position stays this long before the others' tables replace it. */
const LAST_LOOK_MS = 2200;
const SMALL = { class: "small" };

/** @param {RaceState} race */
export function raceClock({ clock, info, own }) {
  if (!clock) return null;
  const { leftMs, waitMs } = clock;
  if (!clock.paused && leftMs) redrawIn(((waitMs || leftMs) % 1000) + 5);
  const { closing } = clock.said;
  const { rounds } = info.options;
  const facts = [
    rounds > 1 && t("series.round", { round: info.round, rounds }),
    info.deals && t(`option.deals.${info.deals}`),
    info.unrated && t("race.unrated"),
  ];
  const won = own?.status === "won";
  const closingText = t(won ? "race.closing.won" : "race.closing");
  return h("p.clock", { role: "timer", class: !won && (closing || leftMs < 20_000) && "urgent" }, [
    h("span.spoken", null, t("race.time_left")),
    h("b", null, clockTime(Math.ceil(leftMs / 1000) * 1000)),
    h("small", null, closing ? closingText : facts.filter(Boolean).join(" · ")),
  ]);
}

/** What covers the cards while the clock is not running. @param {RoomState} room @param {RaceState} race */
export function clockOverlay(room, { clock, info }) {
  if (clock?.paused)
    return h(".clock-overlay", { role: "status" }, h("p.waiting", null, t("connection.paused")));
  const seconds = Math.ceil((clock?.waitMs ?? 0) / 1000);
  if (!seconds && room.phase !== "countdown") return null;
  const { deals, unrated, chosen_deal, advancing } = info;
  const team = room.member?.team;
  const facts = [
    saved.pairsShown && t("howto.pairs"),
    deals && `${t(`option.deals.${deals}`)}: ${t(`option.deals.${deals}.help`)}`,
    chosen_deal && t(`chosen_deal.${chosen_deal}`),
    unrated && t(hasWords(`unrated.${unrated}`) ? `unrated.${unrated}` : "race.unrated"),
    team && t("race.your_team", { team: teamName(team) }),
    advancing && t("cut", { count: advancing }),
  ];
  return h(".clock-overlay", null, [
    h("p.countdown", { key: seconds, role: "timer" }, Math.max(seconds, 1)),
    h("p", null, h("b", null, t(`option.goal.${info.options.goal}.help`))),
    facts.map((fact) => (fact ? h("p.fact", null, fact) : null)),
  ]);
}

/** @param {RoomState} room @param {RaceState} race */
function playing(room, race) {
  const { own, info } = race;
  const play = own && racePlay(race, own);
  const table = tableOfGame(own?.game ?? new Game([], info.options));
  const prompt = own?.status === "racing" ? promptOf(own) : null;
  const seat = own?.seat ?? room.you.seat;
  const hidePairs = {
    "aria-label": t("pairs.hide"),
    onclick: () => (saved.pairsShown = false),
  };
  const playOn = {
    "aria-label": t("race.play_on"),
    onclick: () => own && (own.warning = own.hint = null),
  };
  const warned = play && prompt?.kind === "warning";
  return frame(
    { name: "race", title: t(`phase.${room.phase}`), middle: raceClock(race), fills: true },
    [
      h("h1.spoken", null, t(`phase.${room.phase}`)),
      h(".standing", null, [
        scoreline(race, seat),
        rivals(race, seat),
        promptView(
          prompt,
          warned && waysBack(play).find(Boolean),
          warned && h("button.tool.close", playOn),
        ),
      ]),
      h(
        ".felt",
        null,
        play
          ? tableView(table, { input: inputFor(play), marks: prompt?.marks })
          : h(
              ".undealt",
              { key: "undealt", "aria-hidden": true },
              tableView({ ...table, stockTop: null }),
            ),
        play && verdict(race, play),
        clockOverlay(room, race),
      ),
      saved.pairsShown &&
        h(".pairs-bar", null, pairsChart(own?.selected), h("button.tool.close", hidePairs)),
      raceReactions(room),
      actions(room, race, play),
      sideChat(room),
    ],
  );
}

/** Nobody waits for bots and ghosts: a racer who is done can end the race, or go on to the next. @param {RoomState} room @param {RaceState} race */
function skipAhead(room, race) {
  if (!race.own || !race.onlyProgramsLeft) return null;
  const { id, options } = race.info;

  /** @type {Request} */
  const stop = { type: "stop", race: id, play_out: true };
  const again = () => request(stop, { type: "rematch", race: id }, { type: "start" });
  const alone = session.isHost && room.seatedAlone;
  return h(".skip-ahead", null, [
    button(t("race.see_results"), () => request(stop), { class: "primary" }),
    alone && options.rounds === 1 && button(t("results.again"), again),
  ]);
}

/** Keeps the racer who is shown large in an excerpt, also in a new round and after a reconnection. @param {RaceState} race */
function follow(race) {
  const shown = viewpoint();
  const listed = race.info.racers.find(({ player }) => player === shown.player);
  if (listed) shown.seat = listed.seat;
  if (!race.info.count || session.connection.status !== "connected") return;
  const player = (shown.mode === "one" && shown.player) || null;
  const sent = screenState(`follow ${race.info.id}`, () => ({ player: "", over: session.server }));
  if (sent.player === (player ?? "") && sent.over === session.server) return;
  Object.assign(sent, { player: player ?? "", over: session.server });
  request({ type: "follow", player });
}

/** @param {RoomState} room @param {RaceState} race */
function watching(room, race) {
  follow(race);
  const entries = race.entries();
  const { own, info, count } = race;
  const watcher = room.you.waiting ? waitingLine(room) : t("watch.watching");
  const done = own && doneText(own.status, null, own.game);
  const shortcuts = skipAhead(room, race);
  const show = (/** @type {{player: string}} */ { player }) =>
    Object.assign(viewpoint(), { mode: "one", player });
  return frame({ name: "watch", title: t("phase.racing"), middle: raceClock(race), fills: true }, [
    h(".toolbar", null, [
      h("h1", { class: own?.status ?? "spectating" }, done ?? watcher),
      viewpointChoice(entries),
      shortcuts,
      h(".row.actions", null, [
        count > MOST_TABLES && findButton(room, show),
        !(session.isHost && isEvent(room.info)) && seatButton(room, { ...SMALL, icon: "plus" }),
        chatButton(room),
        roomButton(room),
        (!shortcuts && stopButton(room)) ||
          button(t("room.leave"), leaveRoom, { ...SMALL, icon: "leave" }),
      ]),
    ]),
    h(".beside-chat", null, [
      h(".stack.tight", null, [
        scoreline(race, own?.seat),
        h(".stage", null, [
          gallery(entries, goalSize(info.options), own?.seat, count),
          clockOverlay(room, race),
        ]),
      ]),
      sideChat(room),
    ]),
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
