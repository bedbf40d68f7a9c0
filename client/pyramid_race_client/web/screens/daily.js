// The daily deal: one try, the day's table, and a result to share.

/** @import { Daily, DailyResult } from "../protocol.js" */
import { goalSize } from "../game/game.js";
import { matchesCommitment } from "../game/proof.js";
import { request, screenData, screenState, session } from "../page/app.js";
import { h, redrawIn } from "../page/dom.js";
import { saved } from "../page/saved.js";
import { clockTime, date, number, t } from "../page/words.js";
import { button, copy, figures, link, nameOf, panel, pending } from "../parts/controls.js";
import { frame } from "../parts/frame.js";
import { shareable } from "../parts/invite.js";
import { ruleSentences } from "../parts/options.js";
import { medal, proof } from "../parts/outcome.js";

const DAY_MS = 86_400_000;

/** Says how far the racer got, and nothing of which cards went. @param {Daily} daily @param {DailyResult} yours */
function shareText({ day, rules }, { cleared, time_ms }) {
  const goal = goalSize(rules);
  const filled = Math.floor((7 * cleared) / goal);
  const bar = "🟨".repeat(filled) + "⬜".repeat(7 - filled);
  return `Pyramid Race · ${t("daily")} ${day}\n${bar} ${cleared}/${goal} · ${clockTime(time_ms)}\n${shareable("?daily")}`;
}

/** @param {Daily} daily */
function dayTable({ table, yours, entrants }) {
  if (!table.length) return h("p.note", null, t("daily.nobody"));
  const isYours = (/** @type {DailyResult} */ result) => result.player.id === yours?.player.id;
  const results = yours && !table.some(isYours) ? [...table, yours] : table;
  const players = results.map(({ player }) => player);
  const rows = results.map((result) => {
    const name = nameOf(result.player, players);
    const cells = [
      medal(result.place),
      result.race ? link(`races/${result.race}`, null, name) : name,
    ];
    return {
      cells: [...cells, result.cleared, clockTime(result.time_ms, 2), number(result.score)],
      yours: isYours(result),
    };
  });
  const headings = ["place", "name", "cleared", "time", "score"].map((column) =>
    t(`column.${column}`),
  );
  return [
    figures(t("daily.table"), headings, rows),
    h("p.note", null, t("daily.entrants", { count: entrants })),
  ];
}

/** @param {Daily} daily @param {number} leftMs */
function yourTry(daily, leftMs) {
  const { tried, yours, rules } = daily;
  const minutes = Math.ceil(leftMs / 60_000);
  const play = () => {
    saved.named = true;
    request({ type: "play_daily" });
  };
  const result = yours && {
    count: yours.cleared,
    goal: goalSize(rules),
    time: clockTime(yours.time_ms, 2),
  };
  return panel("", date(daily.day), [
    h("p", null, result ? t("results.your_cards", result) : t("daily.lead")),
    h("p.note", null, ruleSentences(rules).join(" ")),
    h(".row", null, [
      (tried === "racing" || (tried === "no" && leftMs > 0)) &&
        button(t(tried === "no" ? "daily.play" : "daily.resume"), play, { class: "primary" }),
      yours &&
        button(t("daily.share"), () => copy(shareText(daily, yours)), {
          class: "primary",
          icon: "copy",
        }),
      leftMs > 0 &&
        h(
          "p.note",
          null,
          t("daily.closes", { hours: Math.floor(minutes / 60), minutes: minutes % 60 }),
        ),
    ]),
  ]);
}

/** @param {string | null} day Today if null. */
export function dailyScreen(day) {
  const state = screenData("daily", async () => {
    const daily = await session.ask({ type: "get_daily", day: day ?? undefined });
    const fair = Boolean(
      daily.commitment && daily.reveal && matchesCommitment(daily.commitment, daily.reveal),
    );
    return { daily, fair, closesAt: performance.now() + daily.closes_in_ms };
  });
  const screen = { name: "page", title: t("daily") };
  const title = h("h1", null, t("daily"));
  if (!state.value) return frame(screen, title, pending(state));
  const { daily, fair, closesAt } = state.value;
  const leftMs = closesAt - performance.now();
  if (leftMs > 0) redrawIn(Math.min(leftMs, 30_000));
  else if (!day) screenState(`after ${daily.day}`, state.reload);
  const before = new Date(Date.parse(daily.day) - DAY_MS).toISOString().slice(0, 10);
  return frame(screen, [
    title,
    yourTry(daily, leftMs),
    panel("", t("daily.table"), dayTable(daily)),
    daily.commitment && proof(daily.commitment, daily.reveal, fair),
    h(
      ".row",
      null,
      link(`?daily=${before}`, { class: "button small" }, t("daily.before")),
      day && link("?daily", { class: "button small" }, t("daily.today")),
    ),
  ]);
}
