// The best established players under each preset.

/** @import { Leaderboard } from "../protocol.js" */
import { screenData, screenState, session } from "../page/app.js";
import { h } from "../page/dom.js";
import { saved } from "../page/saved.js";
import { t } from "../page/words.js";
import { figures, nameOf, panel, pending } from "../parts/controls.js";
import { frame } from "../parts/frame.js";
import { presetChoice } from "../parts/options.js";
import { medal } from "../parts/outcome.js";

/** @param {Leaderboard} board */
function leaders({ leaders }) {
  if (!leaders.length) return h("p", null, t("leaderboard.empty"));
  const players = leaders.map(({ player }) => player);
  const rows = leaders.map(({ place, player, rating, races }) => ({
    cells: [medal(place), nameOf(player, players), h("b", null, rating), races],
    yours: player.id === session.player?.id,
  }));
  return figures(
    t("leaderboard"),
    ["place", "name", "rating", "races"].map((column) => t(`column.${column}`)),
    rows,
  );
}

export function leaderboardScreen() {
  const shown = screenState("preset", () => ({ preset: saved.preset }));
  const { preset } = shown;
  const board = screenData(preset, () => session.ask({ type: "get_leaderboard", preset }));
  return frame({ name: "page", title: t("leaderboard") }, [
    h("h1", null, t("leaderboard")),
    panel("", null, [
      presetChoice(preset, (chosen) => (shown.preset = chosen)),
      board.value ? leaders(board.value) : pending(board),
      h("p.note", null, t("leaderboard.how")),
    ]),
  ]);
}
