// A race that is over.

/** @import { Preset, Request, Results } from "../protocol.js" */
/** @import { RaceState, RoomState } from "../state/room.js" */
import { goalSize, presetOf } from "../game/game.js";
import { attempt, go, request, session } from "../page/app.js";
import { h, redrawIn } from "../page/dom.js";
import { confirmFirst } from "../page/notices.js";
import { clockTime, t } from "../page/words.js";
import { chart } from "../parts/chart.js";
import { chatPanel } from "../parts/chat.js";
import { button, link, panel } from "../parts/controls.js";
import { frame } from "../parts/frame.js";
import { headline, proof, seriesPanel, standingsTable } from "../parts/outcome.js";
import { seatButton } from "../parts/people.js";
import { roomButton } from "../parts/room-menu.js";
import { readyButton } from "./lobby.js";

/** @param {RoomState} room @param {Results} results */
export function outcomeTitle({ info: { series } }, { standings }) {
  const winner = series?.totals.find(({ player }) => player === series.winner);
  if (winner) return t("series.winner", { name: winner.name });
  const round =
    series && series.rounds > 1 ? `${t("series.round_number", { round: series.played })}: ` : "";
  return round + headline(standings);
}

/** @param {RoomState} room */
export function nextRound({ nextRoundMs }) {
  if (nextRoundMs === null) return null;
  if (nextRoundMs) redrawIn((nextRoundMs % 1000) + 5);
  return h(
    "p.next-round",
    { role: "timer" },
    t("series.next", { time: clockTime(nextRoundMs + 999) }),
  );
}

/** @param {RoomState} room @param {RaceState} race */
function nextActions(room, race) {
  const { kind, phase } = room.info;
  const { id } = race.info;
  const primary = { class: "primary" };
  if (kind === "daily") return [link("?daily", { class: "button primary" }, t("daily.see_table"))];
  if (kind === "quick") {
    const preset = /** @type {Preset} */ (presetOf(race.info.options));
    const again = () => {
      go("");
      attempt("queue", () => session.queue(preset));
    };
    return [button(t("quick.again"), again, primary)];
  }
  if (room.nextRoundMs !== null) {
    const stop = () => confirmFirst("series.stop", () => request({ type: "stop", race: id }));
    return [readyButton(room), seatButton(room), session.isHost && button(t("series.stop"), stop)];
  }
  const seated = room.you.seat !== null;
  const reopen =
    (/** @type {boolean} */ ready, same_deal = false) =>
    async () => {
      /** @type {Request[]} */
      const requests = [];
      if (phase === "results" || same_deal) requests.push({ type: "rematch", race: id, same_deal });
      if (ready && seated) requests.push({ type: "ready" });
      if (await request(...requests)) room.moveOn();
    };
  if (!seated && !session.isHost) {
    return [
      phase === "lobby"
        ? button(t("results.to_lobby"), reopen(false), primary)
        : seatButton(room, primary),
    ];
  }
  return [
    button(t("results.rematch"), reopen(true), primary),
    session.isHost && phase === "results" && button(t("results.same_deal"), reopen(true, true)),
    seated && button(t("results.to_lobby"), reopen(false)),
  ];
}

/** @param {RoomState} room @param {RaceState} race @param {Results} results */
export function resultsScreen(room, race, results) {
  const { info, own, ratings } = race;
  const { series, phase, kind } = room.info;
  const { standings } = results;
  const yours = standings.find(({ seat }) => seat === own?.seat);
  const alone = standings.length === 1 && yours && !series;
  const facts = [
    yours && !alone && t("results.your_place", { place: yours.place, count: standings.length }),
    yours &&
      t("results.your_cards", {
        count: yours.cleared,
        goal: goalSize(info.options),
        time: clockTime(yours.time_ms, 2),
      }),
    (results.ending !== "finished" || !yours) && t(`ending.${results.ending}`),
  ];
  const replay = `races/${info.id}`;
  return frame({ name: "results", title: t("phase.results") }, [
    h("header.outcome", null, [
      h("h1", null, alone ? t(`done.${yours.status}`) : outcomeTitle(room, results)),
      h("p", null, facts.filter(Boolean).join(" ")),
      nextRound(room),
      h("p.note", { role: "status" }, phase === "lobby" && t("results.rematch_waiting")),
      h(".row", null, nextActions(room, race)),
    ]),
    panel(".wide", null, [
      standingsTable(standings, { racers: info.racers, yourSeat: own?.seat, ratings }),
      results.record &&
        h(".row", null, [
          link(
            `${replay}?review=${(yours ?? standings[0]).seat}`,
            { class: "button small" },
            t("review.title"),
          ),
          link(replay, { class: "button small" }, t("replay")),
          roomButton(room),
          info.chosen_deal && h("p.note", null, t(`chosen_deal.${info.chosen_deal}`)),
        ]),
    ]),
    series && series.rounds > 1 && seriesPanel(series, session.player?.id),
    panel(
      kind === "daily" ? ".wide" : "",
      t("results.chart"),
      chart(results, goalSize(info.options), own?.seat),
    ),
    kind !== "daily" && chatPanel(room),
    (race.reveal || info.daily) && proof(race.firstCommitment, race.reveal, race.fair),
  ]);
}
