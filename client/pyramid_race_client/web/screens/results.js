// A race that is over, and the series that it may belong to.

/** @import { Results, Series, Standing } from "../protocol.js" */
/** @import { RaceState, RoomState } from "../state/room.js" */
import { goalSize } from "../game/game.js";
import { address, leaveRoom, screenData, session } from "../page/app.js";
import { h } from "../page/dom.js";
import { clockTime, number, t } from "../page/words.js";
import { confetti } from "../parts/artwork.js";
import { chatPanel } from "../parts/chat.js";
import { clubButton } from "../parts/club-button.js";
import { button, link, panel } from "../parts/controls.js";
import { frame } from "../parts/frame.js";
import { isOver, nextActions, nextRound, seriesOf } from "../parts/next-race.js";
import { isEvent } from "../parts/options.js";
import { headline, podium, proof, teamsTable, withTag } from "../parts/outcome.js";
import { waitingLine } from "../parts/people.js";
import { reasonOf } from "../parts/reason.js";
import { racePanel, totalsPanel } from "../parts/result-tables.js";
import { roomButton } from "../parts/room-menu.js";
import { doneText, nameInWords, teamName, tooLateNote } from "../parts/wording.js";

const SMALL_LINK = { class: "button small" };
/** In a larger race, not every page asks the server for a review and a profile at once. */
const MOST_ASKING = 32;

/** The teams' totals, which a single race has too. @param {RoomState} room */
const teamsOf = ({ info, race }) =>
  ((info.phase === "results" && info.series) || race?.results?.series)?.teams ?? [];

/** @param {RoomState} room @param {Results} results */
export function outcomeTitle(room, { standings }) {
  const series = seriesOf(room);
  const ofRace = headline(standings, room.race?.info.racers);
  if (series && !isOver(series)) {
    return `${t("series.round_number", { round: series.played })}: ${ofRace}`;
  }
  const teams = teamsOf(room);
  const firsts = (teams.length ? teams : (series?.totals ?? [])).filter(({ place }) => place === 1);
  const [first] = firsts;
  if (!first) return ofRace;
  if (firsts.length > 1) return t("results.shared");
  return "player" in first
    ? t("series.winner", { name: nameInWords(first, series?.totals) })
    : t("results.team_wins", { team: teamName(first.team) });
}

/** The top three of whatever was decided last: teams, series or race. @param {RoomState} room @param {RaceState} race @param {Results} results */
export function outcomePodium(room, race, { standings }) {
  const series = seriesOf(room);
  const teams = teamsOf(room);
  if (series && !isOver(series)) return null;
  const totals = teams.length
    ? teams.map(({ team, place, score }) => ({ name: teamName(team), place, score }))
    : series?.totals;
  if (totals) {
    const scored = totals.filter(({ score }) => score);
    return podium(
      scored.map((total) => ({ ...total, figure: number(total.score) })),
      totals,
    );
  }
  const figure = (/** @type {Standing} */ { status, time_ms, cleared, moves }) => {
    if (status !== "won") return t("cards", { count: cleared });
    return race.info.options.rank_by === "moves"
      ? t("moves", { count: moves })
      : clockTime(time_ms, 2);
  };
  const rows = standings
    .filter(({ cleared, place }) => cleared && place <= 3)
    .map((standing) => ({ ...withTag(standing, race.info.racers), figure: figure(standing) }));
  return race.count > 1 && podium(rows, race.info.racers);
}

/** Whether the viewer, or their team, has won the whole series. @param {RoomState} room */
function wonOverall(room) {
  const series = seriesOf(room);
  if (!series || !isOver(series)) return false;
  const team = series.teams?.find(({ team }) => team === room.member?.team);
  return team ? team.place === 1 : series.winner === session.player?.id;
}

/** @param {Standing} yours @param {number} goal */
function yourCards({ cleared: count, time_ms }, goal) {
  if (!count) return t("results.no_cards");
  const values = { count, goal, time: clockTime(time_ms, 2) };
  return t(count === goal ? "results.all_cards" : "results.your_cards", values);
}

/** The viewer's part in a series. @param {Series} series */
function seriesFacts(series) {
  const yours = series.totals.find(({ player }) => player === session.player?.id);
  if (!yours) return [];
  const values = {
    place: number(yours.place),
    count: number(series.count ?? series.totals.length),
  };
  if (isOver(series)) return [t("series.your_place", values)];
  if (typeof series.still_in !== "number") return [t("series.your_place_so_far", values)];
  const out = typeof yours.out_after === "number";
  return [t(out ? "knockout.you_are_out" : "knockout.you_are_in", { count: series.still_in })];
}

/** @param {RoomState} room @param {RaceState} race @param {Results} results @param {Standing} [yours] */
function facts(room, race, { ending }, yours) {
  const series = seriesOf(room);
  if (series && isOver(series)) return seriesFacts(series);
  const { member } = room;
  const places = { place: number(yours?.place ?? 0), count: number(race.count) };
  // A lone racer's heading tells of the ending, and it is nothing to one whose game was over.
  const cutShort = yours ? yours.status === "timeout" && (series || race.count > 1) : true;
  return [
    yours && race.count > 1 && t(series ? "results.round_place" : "results.your_place", places),
    yours && yourCards(yours, goalSize(race.info.options)),
    ...(series ? seriesFacts(series) : []),
    series && member && !yours && t("series.you_are_next"),
    series && member?.team && t("lobby.your_team", { team: teamName(member.team) }),
    ending !== "finished" && cutShort && t(`ending.${ending}`),
  ];
}

/** Why the viewer's game was lost, with the way to see it on the cards. @param {RaceState} race @param {Standing} yours */
function lossReason({ info: { id }, own, count }, { seat, status }) {
  if (status === "won" || !own?.game.moves || count > MOST_ASKING) return null;
  const review = screenData(`review ${id}`, () =>
    session.ask({ type: "get_review", race: id, seat }),
  );
  const text = review.value
    ? reasonOf(review.value)
    : t(review.error ? "results.why" : "review.working");
  return h(".reason", null, [
    h("p", { role: "status", class: !review.value && "note" }, text),
    link(`races/${id}?review=${seat}`, SMALL_LINK, t("results.show_me")),
  ]);
}

/** @param {RaceState} race @param {Standing} yours */
function personalBest({ info: { id }, count }, { status }) {
  if (status !== "won" || count > MOST_ASKING) return null;
  const profile = screenData(`profile ${id}`, () => session.ask({ type: "get_profile" })).value;
  const best = profile?.bests?.some(({ race }) => race === id);
  const text = best && t(profile?.wins === 1 ? "results.first_win" : "results.best");
  return h("p.best", { role: "status" }, text);
}

/** @param {RoomState} room @param {RaceState} race @param {Results} results @param {Standing} [yours] */
function outcome(room, race, results, yours) {
  const series = seriesOf(room);
  const alone = race.count === 1 && yours && !series;
  const ownRace = yours && results.record && !(series && isOver(series));
  const tooFast = yours && results.too_fast?.includes(yours.seat);
  const { title, phase } = room.info;
  return h("header.outcome", null, [
    title && h("p.event-title", null, h("bdi", null, title)),
    h("h1", null, alone ? doneText(yours.status, results.ending) : outcomeTitle(room, results)),
    h("p", null, facts(room, race, results, yours).filter(Boolean).join(" ")),
    tooLateNote(race.own?.tooLate),
    tooFast && h("p.caution", null, t("results.too_fast")),
    race.info.unrated === "met_too_often" && h("p.note", null, t("unrated.met_too_often")),
    ownRace && !tooFast && (lossReason(race, yours) ?? personalBest(race, yours)),
    outcomePodium(room, race, results),
    wonOverall(room) && confetti(),
    nextRound(room),
    h(".row", null, leadsWithReport(room) && reportLinks(results, true), nextActions(room, race)),
    h("p.note", { role: "status" }, [
      room.you.waiting
        ? waitingLine(room)
        : phase === "lobby" && !isEvent(room.info) && t("results.rematch_waiting"),
    ]),
  ]);
}

/** What the host of an event wants first, once it is over. @param {RoomState} room */
function leadsWithReport(room) {
  const series = seriesOf(room);
  return session.isHost && isEvent(room.info) && (!series || isOver(series));
}

/** @param {Results} results @param {boolean} leading */
function reportLinks({ report }, leading) {
  if (!report) return [];
  const path = `reports/${report.split("/").at(-1)}`;
  const csv = { class: !leading && "small", href: address(`${path}.csv`), download: true };
  return [
    link(path, leading ? { class: "button primary" } : SMALL_LINK, t("results.report")),
    h("a.button", csv, t("results.csv")),
  ];
}

/** @param {RoomState} room @param {RaceState} race @param {Results} results */
export function resultsScreen(room, race, results) {
  const { info } = race;
  const yours = results.standings.find(({ seat }) => seat === race.own?.seat);
  const series = seriesOf(room);
  const teams = teamsOf(room);
  const yourTeam = room.member?.team;
  return frame({ name: "results", title: t("phase.results") }, [
    outcome(room, race, results, yours),
    teams.length > 0 && panel(".team-totals", t("option.teams"), teamsTable(teams, yourTeam)),
    series && totalsPanel(room, series),
    racePanel(room, race, results, yours),
    !info.daily &&
      h(".row.room-row", null, [
        ...(leadsWithReport(room) ? [] : reportLinks(results, false)),
        clubButton(room),
        roomButton(room),
        button(t("room.leave"), leaveRoom, { class: "small" }),
      ]),
    !info.daily && chatPanel(room),
    (race.reveal || info.daily) && proof(race.firstCommitment, race.reveal, race.fair),
  ]);
}
