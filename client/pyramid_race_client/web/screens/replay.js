// A finished race played back, with every table in step.

/** @import { RaceRecord } from "../protocol.js" */
import { goalSize } from "../game/game.js";
import { Playback } from "../game/playback.js";
import { matchesCommitment } from "../game/proof.js";
import { address, request, screenData, session } from "../page/app.js";
import { h, redrawIn } from "../page/dom.js";
import { confirmFirst, explain, openDialog } from "../page/notices.js";
import { clockTime, date, number, t } from "../page/words.js";
import { button, copy, link, pending, tool } from "../parts/controls.js";
import { frame, messageScreen } from "../parts/frame.js";
import { shareable } from "../parts/invite.js";
import { presetName } from "../parts/options.js";
import { proof, standingsTable } from "../parts/outcome.js";
import { gallery, viewpointChoice } from "../parts/racers.js";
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
  const onclick = () => (session.room?.racing ? confirmFirst("room.leave_race", start) : start());
  return button(t("replay.race"), onclick, { class: "primary small" });
}

/** @param {RaceRecord} record */
function showResults(record) {
  const fair = matchesCommitment(record.commitment, record);
  openDialog("phase.results", () => [
    standingsTable(record.standings),
    h(".row", null, [
      link(
        `races/${record.id}?review=${record.standings[0].seat}`,
        { class: "button small" },
        t("review.title"),
      ),
      h(
        "a.button.small",
        { href: address(`races/${record.id}.json`), download: `race-${record.id}.json` },
        t("replay.download"),
      ),
    ]),
    proof(record.commitment, record, fair),
  ]);
}

/** @param {Playback} playback */
function transport(playback) {
  const { time, playing, speed, record } = playback;
  if (playing) redrawIn(50);
  const now = clockTime(time);
  return h(".transport", null, [
    tool(playing ? "pause" : "play", t(playing ? "replay.pause" : "replay.play"), () =>
      playback.toggle(),
    ),
    h("input", {
      type: "range",
      max: 200,
      value: Math.round((200 * time) / (record.duration_ms || 1)),
      "aria-label": t("replay.position"),
      "aria-valuetext": now,
      oninput: (/** @type {{target: HTMLInputElement}} */ { target }) =>
        playback.seek((target.valueAsNumber / 200) * record.duration_ms),
    }),
    h("span.position", null, `${now} / ${clockTime(record.duration_ms)}`),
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
  const entries = playback.entries();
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
        button(t("phase.results"), () => showResults(record), { class: "small" }),
        raceThisDeal(race),
      ]),
    ]),
    h(".stage", null, gallery(entries, goalSize(record.rules))),
    transport(playback),
  ]);
}
