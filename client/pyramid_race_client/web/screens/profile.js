// The player's own figures and history, and the keeping of their identity.

/** @import { Best, PastRace, Profile } from "../protocol.js" */
import { goalSize } from "../game/game.js";
import { attempt, mayLeave, request, screenData, session } from "../page/app.js";
import { h } from "../page/dom.js";
import { confirmed, notify } from "../page/notices.js";
import { saved } from "../page/saved.js";
import { clockTime, date, number, t } from "../page/words.js";
import { button, entryForm, figures, link, panel, pending } from "../parts/controls.js";
import { devicesPanel } from "../parts/devices.js";
import { frame } from "../parts/frame.js";
import { hostedPart } from "../parts/hosted.js";
import { newPlayerButton, rename } from "../parts/identity.js";
import { presetName, ruleSentences } from "../parts/presets.js";
import { nameOf } from "../parts/wording.js";

/** @param {Profile} profile */
function totals({ races, wins, firsts, streak, ratings }) {
  const facts = [
    [t("column.races"), number(races)],
    [t("profile.wins"), number(wins)],
    [t("profile.firsts"), number(firsts)],
    [t("profile.streak"), t("days", { count: streak ?? 0 })],
    ...ratings.map(({ preset, rating, provisional }) => [
      `${t("column.rating")}: ${t(`preset.${preset}`)}`,
      `${rating}${provisional ? "?" : ""}`,
    ]),
  ];
  return [
    h(
      "dl.totals",
      null,
      facts.map(([name, figure]) => h("div", null, h("dt", null, name), h("dd", null, figure))),
    ),
    ratings.some(({ provisional }) => provisional) && h("p.note", null, t("profile.provisional")),
  ];
}

/** @param {PastRace} past */
function pastRace(past) {
  const kind = [past.daily ? t("daily") : presetName(past.rules), past.rated && t("profile.rated")]
    .filter(Boolean)
    .join(" · ");
  const title = [
    link(past.sealed ? `?daily=${past.daily}` : `races/${past.race}`, null, kind),
    h("p.note", null, [
      date(past.daily ?? past.finished_at),
      past.report && [" · ", link(`reports/${past.report}`, null, t("results.report"))],
    ]),
  ];
  return {
    cells: [
      `${past.place}/${past.racers}`,
      title,
      `${past.cleared}/${goalSize(past.rules)}`,
      past.cleared ? clockTime(past.time_ms, 2) : "–",
    ],
  };
}

/** @param {Profile} profile */
function history(profile) {
  if (!profile.history.length) return h("p.note", null, t("profile.no_races"));
  const more = () =>
    attempt("more", async () => {
      const page = await session.ask({ type: "get_profile", before: profile.more });
      profile.history.push(...page.history);
      profile.more = page.more;
    });
  const headings = [t("column.place"), t("profile.race"), t("column.cleared"), t("column.time")];
  return [
    figures(t("profile.history"), headings, profile.history.map(pastRace)),
    profile.more && button(t("profile.more"), more),
  ];
}

/** @param {Profile} profile */
function personalBests({ bests = [] }) {
  const best = (/** @type {Best} */ { rules, time_ms, race }) =>
    h("div", { title: ruleSentences(rules).join(" ") }, [
      h("dt", null, presetName(rules)),
      h("dd", null, link(`races/${race}`, null, clockTime(time_ms, 2))),
    ]);
  return (
    bests.length > 0 &&
    panel(
      "",
      t("profile.bests"),
      h("dl.totals", null, bests.map(best)),
      h("p.note", null, t("profile.bests.help")),
    )
  );
}

async function forget() {
  if ((await mayLeave()) && (await confirmed("profile.forget"))) await request({ type: "forget" });
}

/** @param {string} name */
async function saveName(name) {
  const before = saved.name;
  await rename(name);
  if (saved.name !== before && !session.room?.you.alias) notify(t("name.saved"));
}

export function profileScreen() {
  const state = screenData("profile", () => session.ask({ type: "get_profile" }));
  const { player, muted } = session;
  const unmuteAll = () =>
    request(...muted.map((id) => /** @type {const} */ ({ type: "mute", player: id, on: false })));
  return frame({ name: "page", title: t("profile") }, [
    h("h1", null, player ? [nameOf(player), h("small.tag", null, `#${player.tag}`)] : t("profile")),
    panel("", null, state.value ? totals(state.value) : pending(state)),
    state.value && personalBests(state.value),
    ...hostedPart(),
    state.value && panel("", t("profile.history"), history(state.value)),
    panel("", t("name.yours"), [
      entryForm(
        { "aria-label": t("name.yours"), value: saved.name },
        h("button.button", null, t("name.change")),
        saveName,
      ),
    ]),
    devicesPanel(),
    h(".row.apart", null, [
      newPlayerButton(),
      muted.length > 0 &&
        button(t("profile.unmute_all", { count: muted.length }), unmuteAll, { class: "small" }),
      button(t("profile.forget"), forget, {
        class: "small danger",
      }),
    ]),
  ]);
}
