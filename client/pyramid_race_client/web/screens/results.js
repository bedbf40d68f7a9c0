// A race that is over, and the series that it may belong to.

/** @import { Results, Series, Standing } from "../protocol.js" */
/** @import { RaceState, RoomState } from "../state/room.js" */
import { goalSize } from "../game/game.js";
import { address, leaveRoom, session } from "../page/app.js";
import { h } from "../page/dom.js";
import { clockTime, number, t } from "../page/words.js";
import { confetti } from "../parts/artwork.js";
import { chatPanel } from "../parts/chat.js";
import { clubButton } from "../parts/club-button.js";
import { button, link, panel } from "../parts/controls.js";
import { frame } from "../parts/frame.js";
import { guideOffer } from "../parts/guide-offer.js";
import { isOver, nextActions, nextRound, seriesOf } from "../parts/next-race.js";
import { isEvent } from "../parts/options.js";
import { headline, podium, proof, teamPodium, teamsTable, withTag } from "../parts/outcome.js";
import { ownGameNote } from "../parts/own-game-note.js";
import { racePanel, totalsPanel } from "../parts/result-tables.js";
import { roomButton } from "../parts/room-menu.js";
import { waitingLine } from "../parts/seats.js";
import { doneText, nameInWords, teamName, tooLateNote } from "../parts/wording.js";

const SMALL_LINK = { class: "button small" };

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
  if (teams.length) return teamPodium(teams);
  if (series) {
    const { totals } = series;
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

/** Whether the viewer, or their team, has won the whole series or the single race. @param {RoomState} room */
function wonOverall(room) {
  const series = seriesOf(room);
  const team = teamsOf(room).find(({ team }) => team === room.member?.team);
  if (series && !isOver(series)) return false;
  if (team) return team.place === 1 && team.score > 0;
  if (series) return series.winner === session.player?.id;
  const { results, own, count = 0 } = room.race ?? {};
  const [first, second] = results?.standings ?? [];
  return count > 1 && first?.seat === own?.seat && second?.place > 1;
}

/**
 * A heading that says more to this viewer than `outcomeTitle`, if there is one.
 * @param {RoomState} room
 * @param {RaceState} race
 * @param {Results} results
 * @param {Standing} [yours]
 */
function ownTitle(room, race, { ending }, yours) {
  const series = seriesOf(room);
  const teams = teamsOf(room);
  if (teams.length) {
    const [leader, level] = teams.filter(({ place }) => place === 1);
    if (!series || isOver(series) || !leader || level) return null;
    return t("series.team_leads", { team: teamName(leader.team), round: series.played });
  }
  if (wonOverall(room)) return t(series ? "series.you_win" : "results.you_win");
  return !series && yours && race.count === 1 && doneText(yours.status, ending, race.own?.game);
}

/** @param {Standing} yours @param {number} goal */
function yourCards({ cleared: count, time_ms }, goal) {
  if (!count) return t("results.no_cards");
  const values = { count, goal, time: clockTime(time_ms, 2) };
  return t(count === goal ? "results.all_cards" : "results.your_cards", values);
}

/** The viewer's part in a series. @param {Series} series */
function seriesFact(series) {
  const yours = series.totals.find(({ player }) => player === session.player?.id);
  if (!yours) return null;
  const values = {
    place: number(yours.place),
    count: number(series.count ?? series.totals.length),
  };
  if (isOver(series)) return t("series.your_place", values);
  if (typeof series.still_in !== "number") return t("series.your_place_so_far", values);
  const out = typeof yours.out_after === "number";
  return t(out ? "knockout.you_are_out" : "knockout.you_are_in", { count: series.still_in });
}

/**
 * Where the viewer stands, and under it the rest.
 * @param {RoomState} room
 * @param {RaceState} race
 * @param {Results} results
 * @param {Standing} [yours]
 */
function facts(room, race, { ending }, yours) {
  const series = seriesOf(room);
  const { member } = room;
  const places = { place: number(yours?.place ?? 0), count: number(race.count) };
  const place =
    yours && race.count > 1 && t(series ? "results.round_place" : "results.your_place", places);
  const standing = series ? seriesFact(series) : place;
  const lead = standing && h("p.your-standing", null, standing);
  if (series && isOver(series)) return [lead];
  // A lone racer's heading tells of the ending, and it is nothing to one whose game was over.
  const cutShort = yours ? yours.status === "timeout" && (series || race.count > 1) : true;
  const rest = [
    series && place,
    yours && yourCards(yours, goalSize(race.info.options)),
    series && member && !yours && t("series.you_are_next"),
    series && !yours && member?.team && t("lobby.your_team", { team: teamName(member.team) }),
    ending !== "finished" && cutShort && t(`ending.${ending}`),
  ];
  return [lead, h("p", null, rest.filter(Boolean).join(" "))];
}

/** @param {RoomState} room @param {RaceState} race @param {Results} results @param {Standing} [yours] */
function outcome(room, race, results, yours) {
  const series = seriesOf(room);

  const { title, phase } = room.info;
  return h("header.outcome", null, [
    title && h("p.event-title", null, h("bdi", null, title)),
    h("h1", null, ownTitle(room, race, results, yours) || outcomeTitle(room, results)),
    ...facts(room, race, results, yours),
    tooLateNote(race.own?.tooLate),

    race.info.unrated === "met_too_often" && h("p.note", null, t("unrated.met_too_often")),
    // A series' last screen leads with the series, and the note goes with its last round.
    !(series && isOver(series)) && ownGameNote(race, yours),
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
  // Reports, clubs and chat are for groups. The profile still links the report.
  const solitary =
    !room.hasCompany &&
    race.info.racers.every((each) => each.seat === yours?.seat || each.bot || each.ghost);
  return frame({ name: "results", title: t("phase.results") }, [
    outcome(room, race, results, yours),
    !yours && room.member && guideOffer(room),
    teams.length > 0 && panel(".team-totals", t("option.teams"), teamsTable(teams, yourTeam)),
    series && totalsPanel(room, series),
    racePanel(room, race, results, yours),
    !info.daily &&
      h(".row.room-row", null, [
        ...(leadsWithReport(room) || solitary ? [] : reportLinks(results, false)),
        (!solitary || room.info.club) && clubButton(room),
        roomButton(room),
        button(t("room.leave"), leaveRoom, { class: "small" }),
      ]),
    !solitary && chatPanel(room),
    (race.reveal || info.daily) && proof(race.firstCommitment, race.reveal, race.fair),
  ]);
}
