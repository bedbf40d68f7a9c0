// The daily deal: one try, the day's table, and a result to share.

/** @import { Daily, DailyResult } from "../protocol.js" */
import { goalSize } from "../game/game.js";
import { matchesCommitment } from "../game/proof.js";
import { attempt, go, mayLeave, request, screenData, screenState, session } from "../page/app.js";
import { h, redrawIn } from "../page/dom.js";
import { clockTime, date, number, t } from "../page/words.js";
import { icon } from "../parts/artwork.js";
import { button, copy, figures, link, panel, pending } from "../parts/controls.js";
import { frame, messageScreen } from "../parts/frame.js";
import { shareable } from "../parts/invite.js";
import { medal, proof } from "../parts/outcome.js";
import { ruleSentences } from "../parts/presets.js";
import { nameOf } from "../parts/wording.js";
import { Denied } from "../state/connection.js";

const DAY_MS = 86_400_000;
/** Longer than a request takes to arrive. */
const SURELY_OPEN_MS = 10_000;

/** Says how far the racer got, and nothing of which cards went. @param {Daily} daily @param {DailyResult} yours */
function shareText({ day, rules, streak = 0 }, { cleared, time_ms }) {
  const goal = goalSize(rules);
  const filled = Math.floor((7 * cleared) / goal);
  const bar = "🟨".repeat(filled) + "⬜".repeat(7 - filled);
  const facts = [
    `${bar} ${cleared}/${goal}`,
    cleared > 0 && clockTime(time_ms),
    streak > 1 && `🔥 ${t("daily.streak", { count: streak })}`,
  ];
  const heading = `Pyramid Race · ${t("daily")} ${day}`;
  return [heading, facts.filter(Boolean).join(" · "), shareable("?daily")].join("\n");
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
      cells: [...cells, result.cleared, result.cleared ? clockTime(result.time_ms, 2) : "–"],
      yours: isYours(result),
    };
  });
  const headings = ["place", "name", "cleared", "time"].map((column) => t(`column.${column}`));
  return [
    figures(t("daily.table"), headings, rows),
    h("p.note", null, t("daily.entrants", { count: entrants })),
  ];
}

/**
 * Returns to the try of this day. Once the day is over, `play_daily` would spend the next day's.
 * @param {string} day
 * @param {() => void} reload
 */
async function resume(day, reload) {
  const { room } = session;
  if (room?.info.kind === "daily") return go(`r/${room.info.code}`);
  const now = await session.ask({ type: "get_daily", day });
  if (now.tried !== "racing") return reload();
  if (now.closes_in_ms < SURELY_OPEN_MS) {
    return session.roomElsewhere ? go(`r/${session.roomElsewhere}`) : reload();
  }
  if (!room || (await mayLeave())) await session.ask({ type: "play_daily" });
}

/** @param {Daily} daily @param {boolean} open */
function aboutYourTry({ tried, yours, rules, too_fast }, open) {
  if (too_fast) return t("daily.too_fast");
  if (tried === "racing") return t("daily.under_way");
  if (tried === "no") return t(open ? "daily.lead" : "daily.missed");
  if (!yours) return t("daily.no_result");
  return t("daily.result", {
    count: yours.cleared,
    goal: goalSize(rules),
    place: number(yours.place),
  });
}

/** @param {Daily} daily @param {number} leftMs @param {() => void} reload */
function yourTry(daily, leftMs, reload) {
  const { day, tried, yours, rules, streak = 0 } = daily;
  const open = leftMs > 0;
  const minutes = Math.ceil(leftMs / 60_000);
  const primary = { class: "primary" };
  // Just after midnight, the try under way is the day before's.
  const underWay =
    tried === "racing" || (session.room?.info.kind === "daily" && session.room.racing);
  const share = yours && (() => copy(shareText(open ? daily : { ...daily, streak: 0 }, yours)));
  return panel("", date(day), [
    h("p", null, aboutYourTry(daily, open)),
    open &&
      streak > 0 &&
      h(
        "p.streak",
        null,
        icon("bolt"),
        h("b", null, t("daily.streak", { count: streak })),
        tried === "no" && ` ${t("daily.keep_streak")}`,
      ),
    h("p.note", null, ruleSentences(rules).join(" ")),
    h(".row", null, [
      underWay
        ? button(t("daily.resume"), () => attempt("resume", () => resume(day, reload)), primary)
        : tried === "no" &&
          open &&
          button(t("daily.play"), () => request({ type: "play_daily" }), primary),
      share && button(t("daily.share"), share, { ...primary, icon: "copy" }),
      open &&
        h(
          "p.note",
          null,
          t("daily.closes", { hours: Math.floor(minutes / 60), minutes: minutes % 60 }),
        ),
    ]),
  ]);
}

/** @param {string | null} day */
async function loadDaily(day) {
  const daily = await session.ask({ type: "get_daily", day: day ?? undefined });
  const { commitment, reveal, closes_in_ms } = daily;
  const fair = Boolean(commitment && reveal && matchesCommitment(commitment, reveal));
  return { daily, fair, closesAt: performance.now() + closes_in_ms, welcome: session.server };
}

const todayLink = () => link("?daily", { class: "button small" }, t("daily.today"));

/** @param {string | null} day Today if null. */
export function dailyScreen(day) {
  const state = screenData("daily", () => loadDaily(day));
  const screen = { name: "page", title: t("daily") };
  const title = h("h1", null, t("daily"));
  if (session.server?.private) return messageScreen(t("error.private_server"));
  if (state.error instanceof Denied && state.error.code === "invalid") {
    const why = h("p", { role: "alert" }, t("daily.no_such_day"));
    return frame(screen, title, panel(".centred", null, why, todayLink()));
  }
  if (!state.value) return frame(screen, title, pending(state));
  const { daily, fair, closesAt, welcome } = state.value;
  const leftMs = closesAt - performance.now();
  if (leftMs > 0) redrawIn(Math.min(leftMs, 30_000));
  else if (daily.closes_in_ms > 0) screenState(`after ${closesAt}`, state.reload);
  // The page's clock stops while a device sleeps, and it reconnects on waking.
  if (welcome !== session.server) {
    state.value.welcome = session.server;
    state.reload();
  }
  const before = new Date(Date.parse(daily.day) - DAY_MS).toISOString().slice(0, 10);
  return frame(screen, [
    title,
    yourTry(daily, leftMs, state.reload),
    panel("", t("daily.table"), dayTable(daily)),
    daily.commitment && proof(daily.commitment, daily.reveal, fair),
    h(
      ".row",
      null,
      link(`?daily=${before}`, { class: "button small" }, t("daily.before")),
      leftMs <= 0 && todayLink(),
    ),
  ]);
}
