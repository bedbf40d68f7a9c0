// A finished race played back, with every table in step.

/** @import { RaceRecord } from "../protocol.js" */
import { goalSize } from "../game/game.js";
import { MOST_SHOWN, namedRacers, Playback } from "../game/playback.js";
import { matchesCommitment } from "../game/proof.js";
import { address, request, screenData } from "../page/app.js";
import { h, redrawIn } from "../page/dom.js";
import { closeDialog, explain, openDialog } from "../page/notices.js";
import { clockTime, date, number, t } from "../page/words.js";
import { button, copy, figures, link, pending, tool } from "../parts/controls.js";
import { frame, messageScreen } from "../parts/frame.js";
import { shareable } from "../parts/invite.js";
import { medal, proof, standingsTable } from "../parts/outcome.js";
import { presetName } from "../parts/presets.js";
import { gallery, viewpoint, viewpointChoice } from "../parts/racers.js";
import { listSource, openRoster } from "../parts/roster.js";
import { nameOf } from "../parts/wording.js";
import { Denied } from "../state/connection.js";

const SPEEDS = [0.5, 1, 2, 4, 8];

/** Rejects with `Denied` for a race that is unknown or sealed. @param {string} race @returns {Promise<RaceRecord>} */
export async function fetchRecord(race) {
  const response = await fetch(address(`races/${race}.json`));
  if (response.ok) return response.json();
  throw new Denied({ 403: "sealed", 404: "no_such_race" }[response.status] ?? "unavailable");
}

/** What stands in for a screen until its race is here. @param {{error: unknown, reload: () => void}} state */
export function awaitingRace(state) {
  if (!state.error) return frame({ name: "message" }, pending(state));
  const final = state.error instanceof Denied && state.error.code !== "unavailable";
  return messageScreen(explain(state.error), final ? undefined : state.reload);
}

/** @param {string} race */
export function raceThisDeal(race) {
  const start = () => request({ type: "create", ghosts: race }, { type: "start" });
  return button(t("replay.race"), start, { class: "primary small" });
}

/** @param {RaceRecord} record */
function showResults(record) {
  const { id, ending } = record;
  const fair = matchesCommitment(record.commitment, record);
  const racers = namedRacers(record.standings);
  const shown = racers.slice(0, MOST_SHOWN);
  const download = { href: address(`races/${id}.json`), download: `race-${id}.json` };
  openDialog("phase.results", () => [
    h("p.note", null, t(`ending.${ending}`)),
    standingsTable(shown, { racers, ending, detailed: true }),
    h(".row", null, [
      shown.length < racers.length &&
        button(t("roster.find"), () => findRacer(record), { class: "small", icon: "search" }),
      link(`races/${id}?review=${racers[0].seat}`, { class: "button small" }, t("review.title")),
      h("a.button.small", download, t("replay.download")),
    ]),
    proof(record.commitment, record, fair),
  ]);
}

/** Finds a racer in the final standings, and follows them. @param {RaceRecord} record */
function findRacer(record) {
  const follow = (/** @type {number} */ seat) => () => {
    Object.assign(viewpoint(), { mode: "one", seat });
    closeDialog();
  };
  const headings = ["place", "name", "cleared"].map((column) => t(`column.${column}`));
  openRoster(listSource(namedRacers(record.standings)), (rows) => {
    const lines = rows.map((row) => ({
      cells: [
        medal(row.place),
        h("button.choice", { onclick: follow(row.seat) }, nameOf(row, rows)),
        row.cleared,
      ],
    }));
    return figures(t("roster"), headings, lines);
  });
}

/** @param {Playback} playback */
function transport(playback) {
  const { time, playing, speed, duration } = playback;
  const now = clockTime(time);
  return h(".transport", null, [
    tool(playing ? "pause" : "play", t(playing ? "replay.pause" : "replay.play"), () =>
      playback.toggle(),
    ),
    h("input", {
      type: "range",
      max: 200,
      value: Math.round((200 * time) / (duration || 1)),
      "aria-label": t("replay.position"),
      "aria-valuetext": now,
      oninput: (/** @type {{target: HTMLInputElement}} */ { target }) =>
        playback.seek((target.valueAsNumber / 200) * duration),
    }),
    h("span.position", null, `${now} / ${clockTime(duration)}`),
    h(
      "select.field",
      {
        "aria-label": t("replay.speed"),
        value: speed,
        onchange: (/** @type {{target: HTMLSelectElement}} */ { target }) =>
          playback.setSpeed(Number(target.value)),
      },
      SPEEDS.map((value) => h("option", { value }, `${number(value)}×`)),
    ),
  ]);
}

/** @param {string} race */
export function replayScreen(race) {
  const state = screenData("playback", async () => {
    const playback = new Playback(await fetchRecord(race));
    playback.toggle();
    return playback;
  });
  const playback = state.value;
  if (!playback) return awaitingRace(state);
  const { record } = playback;
  // Asked first, so that a replay which ends while this frame is drawn gets one more.
  if (playback.playing) redrawIn(50);
  const entries = playback.entries(viewpoint().seat);
  return frame({ name: "watch", title: t("replay"), fills: true }, [
    h(".toolbar", null, [
      h(
        "h1",
        null,
        t("replay"),
        h("small.note", null, `${presetName(record.rules)} · ${date(record.finished_at)}`),
      ),
      viewpointChoice(entries),
      h(".row", null, [
        tool("copy", t("invite.copy"), () => copy(shareable(`races/${race}`))),
        record.racers.length > MOST_SHOWN &&
          tool("search", t("roster.find"), () => findRacer(record)),
        button(t("phase.results"), () => showResults(record), { class: "small" }),
        raceThisDeal(race),
      ]),
    ]),
    h(".stage", null, gallery(entries, goalSize(record.rules))),
    transport(playback),
  ]);
}
