// How the race stands for one viewer: their rivals, their place, the teams and the knockout's cut.

/** @import { RaceState } from "../state/room.js" */
import { goalSize } from "../game/game.js";
import { around, ranked, sideOfCut } from "../game/standings.js";
import { h } from "../page/dom.js";
import { number, t } from "../page/words.js";
import { smallPyramid } from "./artwork.js";
import { racerSummary } from "./racers.js";
import { teamColour, teamName } from "./wording.js";

const RIVALS = 7;
const RIVALS_ON_A_PHONE = 4;
const TEAMS_ON_A_PHONE = 2;

/** The viewer, the leaders and the viewer's neighbours. @param {RaceState} race @param {number | null} seat */
export function rivals(race, seat) {
  const entries = race.entries();
  const yours = entries.findIndex((entry) => entry.seat === seat);
  const major = around(entries, yours, RIVALS_ON_A_PHONE);
  const lines = around(entries, yours, RIVALS).map((entry) => {
    const props = {
      key: entry.seat,
      class: [entry.seat === seat && "yours", !major.includes(entry) && "minor"],
    };
    // A newcomer does not know the name that was made up for them.
    const named = entry.seat === seat ? { ...entry, name: t("role.you"), tag: undefined } : entry;
    const summary = racerSummary(named, entries, goalSize(race.info.options));
    return h("li.rival", props, smallPyramid(entry.gone), summary);
  });
  return h("ol.rivals", { "aria-label": t("race.standings") }, lines);
}

/** @param {RaceState} race @param {number | null | undefined} yourTeam */
function teamScores(race, yourTeam) {
  const lines = Array.from({ length: race.info.options.teams }, (_, index) => ({
    seat: index + 1,
    score: race.teams[index] ?? 0,
  }));
  if (!lines.length) return null;
  const teams = ranked(lines);
  const yours = teams.findIndex(({ seat }) => seat === yourTeam);
  const major = around(teams, yours, TEAMS_ON_A_PHONE);
  const teamView = (/** @type {(typeof teams)[0]} */ team) => {
    const props = {
      key: team.seat,
      class: [team.seat === yourTeam && "yours", !major.includes(team) && "minor"],
      style: teamColour(team.seat),
    };
    const place = teams.length > TEAMS_ON_A_PHONE ? `${team.place}. ` : "";
    const name = h("span", null, place + teamName(team.seat));
    return h("li", props, name, " ", h("b", null, number(team.score)));
  };
  return h("ol.team-scores", { "aria-label": t("race.team_scores") }, teams.map(teamView));
}

/** What a few rivals do not tell. A small race without teams or a cut needs none of it. @param {RaceState} race @param {number | null} [seat] */
export function scoreline(race, seat) {
  const { advancing } = race.info;
  const entries = race.entries();
  const you = entries.find((entry) => entry.seat === seat);
  const all = number(race.count);
  const crowd = race.count > RIVALS_ON_A_PHONE;
  const side = you && advancing && (you.out ? "out" : sideOfCut(you, entries, advancing));
  const parts = [
    you && crowd && h("b.your-place", null, t("race.place", { place: number(you.place), all })),
    !you &&
      race.stillRacing !== null &&
      h("span", null, t("race.still_racing", { racing: number(race.stillRacing), all })),
    teamScores(race, you?.team),
    advancing && side !== "out" ? h("span", null, t("cut", { count: advancing })) : null,
    side ? h("b.cut", { class: side }, t(`cut.you.${side}`)) : null,
  ];
  return parts.some(Boolean) && h(".scoreline", null, parts);
}
