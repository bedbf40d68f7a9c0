// For the profile: a player's clubs, and the events that they hosted.

/** @import { HostedReport, OwnClub } from "../protocol.js" */
import { attempt, screenData, session } from "../page/app.js";
import { h } from "../page/dom.js";
import { useStyles } from "../page/lazy.js";
import { date, t } from "../page/words.js";
import { button, link, panel } from "./controls.js";

useStyles("kept-table");

/** @param {OwnClub} club */
const clubLine = ({ id, name, role }) =>
  h("li", null, [
    h("h3", null, link(`clubs/${id}`, null, h("bdi", null, name))),
    role !== "guest" && h("small.badge", null, t(`club.${role}`)),
  ]);

/** @param {HostedReport} report */
function reportLine({ id, title, finished_at, racers, played, rounds }) {
  const name = title ?? t(rounds > 1 ? "report.series" : "report.race");
  const facts = [date(finished_at), t("report.racers", { count: racers })];
  if (rounds > 1) facts.push(t("series.after", { played, rounds }));
  return h("li", null, [
    h("div", null, [
      h("h3", null, link(`reports/${id}`, null, h("bdi", null, name))),
      h("p.note", null, facts.join(" · ")),
    ]),
  ]);
}

/** Panels, or none for a player who has neither. */
export function hostedPart() {
  const key = `hosted ${session.player?.id}`;
  const hosted = screenData(key, () => session.ask({ type: "get_hosted" })).value;
  if (!hosted) return [];
  const { clubs, reports, more } = hosted;
  const showMore = () =>
    attempt(key, async () => {
      const next = await session.ask({ type: "get_hosted", before: more });
      reports.push(...next.reports);
      hosted.more = next.more;
    });
  return [
    clubs.length > 0 &&
      panel(".wide", t("club.yours"), h("ul.item-list", null, clubs.map(clubLine))),
    reports.length > 0 &&
      panel(".wide", t("report.hosted"), [
        h("ul.item-list", null, reports.map(reportLine)),
        more && button(t("report.older"), showMore, { class: "small" }),
      ]),
  ];
}
