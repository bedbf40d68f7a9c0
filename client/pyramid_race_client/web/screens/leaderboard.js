// The best established players under each preset.

/** @import { Leaderboard } from "../protocol.js" */
import { screenData, screenState, session } from "../page/app.js";
import { h } from "../page/dom.js";
import { saved } from "../page/saved.js";
import { t } from "../page/words.js";
import { figures, panel, pending } from "../parts/controls.js";
import { frame, messageScreen } from "../parts/frame.js";
import { medal } from "../parts/outcome.js";
import { presetChoice } from "../parts/presets.js";
import { nameOf } from "../parts/wording.js";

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
  if (session.server?.private) return messageScreen(t("error.private_server"));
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
