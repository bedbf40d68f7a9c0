// A room on a big screen that nobody touches. The racers can see it too, so it shows no cards
// unless asked to.

/** @import { Entry } from "../game/table.js" */
/** @import { Row } from "../protocol.js" */
/** @import { Line } from "../parts/name-board.js" */
/** @import { RaceState, RoomState } from "../state/room.js" */
import { goalSize } from "../game/game.js";
import { ranked } from "../game/standings.js";
import { screenState, session } from "../page/app.js";
import { h } from "../page/dom.js";
import { number, t } from "../page/words.js";
import { icon, smallPyramid } from "../parts/artwork.js";
import { button } from "../parts/controls.js";
import { messageScreen } from "../parts/frame.js";
import { invite } from "../parts/invite.js";
import { nameBoard } from "../parts/name-board.js";
import { isEvent } from "../parts/options.js";
import { joinLine, projected, tableRows, teamStrip } from "../parts/projected.js";
import { gallery, racerSummary, tiles, viewpointChoice } from "../parts/racers.js";
import { tableView } from "../parts/table.js";
import { nameInWords, statusText, teamColour, teamName } from "../parts/wording.js";
import { projectedResults } from "./projector-results.js";
import { clockOverlay, raceClock } from "./race.js";
import { notInRoomScreen } from "./room.js";

/** Up to this many racers each have a tile. More are a list, beside one table if cards are shown. */
const MOST_TILES = 6;
const MOST_TEAMS_ACROSS = 4;

/** @typedef {Line & Pick<Row, "place" | "place_in" | "status" | "connected" | "cleared">} Runner */

/** @param {RoomState} room */
function whoHasCome({ info, headcount }) {
  const { seats, excerpt } = info;
  if (!headcount.seated) return h("p.nobody", null, t("lobby.nobody_yet"));
  const look = (/** @type {Line & {ready?: boolean, connected?: boolean}} */ who) => ({
    after: [who.ready && !isEvent(info) && icon("check")],
    marks: [!who.connected && "away"],
  });
  const teams = headcount.teams.map((figure, at) => ({ team: at + 1, figure }));
  if (excerpt || !teams.length) {
    const lines = excerpt ? tableRows() : seats;
    const list = { key: "lobby", label: t("roster"), count: headcount.seated, lines, ems: 12 };
    return [teamStrip(teams, t("option.teams")), nameBoard(list, look)];
  }
  const teamView = (/** @type {(typeof teams)[0]} */ { team, figure: count }) => {
    const [label, lines] = [teamName(team), seats.filter((seat) => seat.team === team)];
    return h("section", { key: team, style: teamColour(team) }, [
      h("h3", null, label, " ", h("b", null, count)),
      nameBoard({ key: `team ${team}`, label, count, lines, ems: 11, others: seats }, look),
    ]);
  };
  const across = teams.length > MOST_TEAMS_ACROSS ? Math.ceil(teams.length / 2) : teams.length;
  return h(".by-team", { style: { "--across": across } }, teams.map(teamView));
}

/** @param {RoomState} room */
function projectedLobby(room) {
  const { code, title, locked, options } = room.info;
  const { rounds, format } = options;
  const facts = [
    rounds > 1 && t("report.rounds", { count: rounds }),
    format === "knockout" && t("option.format.knockout"),
    t(options.start_by === "host" ? "lobby.host_starts" : "lobby.when_ready"),
  ];
  const foot = [h("p", null, facts.filter(Boolean).join(" · "))];
  return projected(room, { name: "gathering", foot }, [
    h("h1", null, h("bdi", null, title ?? t("projector.join"))),
    h("section.way-in", null, [
      h("h2", null, t(locked ? "projector.locked" : "invite.event")),
      invite(code, false),
    ]),
    h("section.arrivals", null, [
      h("h2", null, t("lobby.racers_here", { count: number(room.headcount.seated) })),
      whoHasCome(room),
    ]),
  ]);
}

/** Every racer, with their place among those still in a knockout. @param {RaceState} race @returns {Runner[]} */
function runners(race) {
  const entries = race.entries();
  const stillIn = entries.filter(({ out }) => !out);
  return entries.map((entry) => ({
    ...entry,
    player: String(entry.seat),
    place_in: entry.out ? null : 1 + stillIn.findIndex(({ place }) => place === entry.place),
  }));
}

/** @param {{status?: string | null}} racer */
const isRacing = ({ status }) => status === "racing";

/**
 * Rows from the server. An excerpt has only the leaders' cards, so once their games are over this
 * asks for those of someone who still plays.
 * @param {RaceState} race
 * @param {boolean} cards
 */
const liveRows =
  (race, cards) => async (/** @type {number} */ start, /** @type {number} */ count) => {
    const rows = await tableRows()(start, count);
    const next = cards && !race.entries().some(isRacing) && rows.find(isRacing);
    if (next) await session.ask({ type: "follow", player: next.player });
    return rows;
  };

/** @param {RaceState} race @param {boolean} cards */
function standings(race, cards) {
  const { id, options, advancing, racers } = race.info;
  const { count } = race;
  const atRisk = (/** @type {Runner} */ { place_in }) =>
    Boolean(advancing && place_in && place_in > advancing);
  const look = (/** @type {Runner} */ line, /** @type {Runner[]} */ page) => {
    const { status, connected, place, cleared = 0 } = line;
    const over = status && status !== "racing";
    const state = over ? statusText(status) : !connected && t("status.disconnected");
    const symbol = icon(status === "won" ? "cup" : over ? "flag" : "offline");
    const firstAtRisk = line === page.find(atRisk) && page.some((it) => !it.out && !atRisk(it));
    return {
      before: h("span.position", null, number(place)),
      after: [
        state && h("span.state", { role: "img", "aria-label": state }, symbol),
        atRisk(line) && h("span.spoken", null, t("cut.you.below")),
        h("b.figure", null, cleared),
      ],
      marks: [
        status === "won" && "won",
        line.out && "away",
        atRisk(line) && "at-risk",
        firstAtRisk && "below-cut",
      ],
      share: cleared / goalSize(options),
    };
  };
  const lines = count > racers.length ? liveRows(race, cards) : runners(race);
  return nameBoard({ key: id, label: t("race.standings"), count, lines, ems: 15 }, look);
}

/** @param {RaceState} race @param {boolean} cards */
function field(race, cards) {
  const entries = race.entries();
  const { options, advancing } = race.info;
  const goal = goalSize(options);
  const few = race.count <= MOST_TILES;
  if (cards && few) return [gallery(entries, goal)];
  const tile = (/** @type {Entry} */ entry) => [
    cards && entry.table ? tableView(entry.table) : h(".faceless", null, smallPyramid(entry.gone)),
    racerSummary(entry, entries, goal),
  ];
  if (few && !advancing) return [tiles(entries, tile)];
  return [cards && tiles([entries.find(isRacing) ?? entries[0]], tile), standings(race, cards)];
}

/** @param {RoomState} room @param {RaceState} race */
function projectedRace(room, race) {
  const { id, options, advancing } = race.info;
  const shown = screenState(`cards ${id}`, () => ({ cards: false }));
  const entries = race.entries();
  const [leader, second] = entries;
  const teams = ranked(
    Array.from({ length: options.teams }, (_, at) => ({
      seat: at + 1,
      score: race.teams[at] ?? 0,
    })),
  ).map(({ seat, score }) => ({ team: seat, figure: score }));
  const racing = race.stillRacing ?? entries.filter(isRacing).length;
  const facts = [
    // The leader stays in view while the pages turn.
    race.count > MOST_TILES &&
      second?.place > 1 &&
      t("race.leads", { name: nameInWords(leader, entries), count: leader.cleared }),
    racing < race.count &&
      t("race.still_racing", { racing: number(racing), all: number(race.count) }),
  ];
  const toggle = () => (shown.cards = !shown.cards);
  const buttons = [
    shown.cards && race.count <= MOST_TILES && viewpointChoice(entries),
    options.spectate !== "off" &&
      button(t(shown.cards ? "projector.hide_cards" : "projector.show_cards"), toggle, {
        class: "small",
      }),
  ];
  const screen = { name: "running", middle: raceClock(race), foot: [joinLine(room)], buttons };
  return projected(room, screen, [
    h("header", null, [
      h("h1", null, h("bdi", null, room.info.title ?? t("race.standings"))),
      advancing ? h("p.cut-rule", null, t("cut", { count: advancing })) : null,
      h(
        "p.facts",
        null,
        facts.filter(Boolean).map((fact) => h("span", null, fact)),
      ),
    ]),
    teamStrip(teams, t("race.team_scores")),
    h(
      ".stage",
      null,
      h(".field-of-racers", null, field(race, shown.cards)),
      clockOverlay(room, race),
    ),
  ]);
}

export function projectorScreen() {
  const { room, exclusion } = session;
  if (exclusion?.why === "error.locked")
    return messageScreen(t("projector.host_only"), () => location.reload());
  if (!room) return notInRoomScreen();
  const { race, info } = room;
  if (race && !race.results) return projectedRace(room, race);
  // A guest's rematch opens the lobby, but only the host takes the results down.
  if (race?.results && (info.phase !== "lobby" || info.showing_results))
    return projectedResults(room, race, race.results);
  return projectedLobby(room);
}
