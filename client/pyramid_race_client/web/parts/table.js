// Draws a table of cards. Each card only says which pile it is in; table.css moves it there.

/** @import { Piece, Table } from "../game/table.js" */
/** @import { Props } from "../page/dom.js" */
/** @import { Card, Move } from "../protocol.js" */
import { HIDDEN, isCovered, SPOTS, value } from "../game/game.js";
import { h } from "../page/dom.js";
import { cardName, t } from "../page/words.js";
import { face, icon, rankMark } from "./artwork.js";

/**
 * @typedef {object} TableInput What makes a table playable.
 * @property {Card[]} playable
 * @property {Card | null} selected
 * @property {Props} props For the table as a whole, where the events of its cards are heard.
 *
 * What the table points at, by card or by `stock`: a move to make, a move that was wrong, or a
 * card that explains either.
 * @typedef {Record<string, "move" | "mistake" | "reason">} Marks
 */

const FANNED = 3;

/**
 * Points at a move, and at the cards that explain it.
 * @param {{move: Move, cards?: Card[]}} advice
 * @param {"move" | "mistake"} kind
 * @returns {Marks}
 */
export function marksFor({ move, cards = [] }, kind = "move") {
  const moved = move === "draw" || move === "redeal" ? ["stock"] : move.split("+");
  return Object.fromEntries([
    ...cards.map((card) => [card, "reason"]),
    ...moved.map((target) => [target, kind]),
  ]);
}

/**
 * @param {Table} table
 * @param {{input?: TableInput, marks?: Marks}} extras
 */
export function tableView(table, { input, marks = {} } = {}) {
  const places = new Set(table.pyramid.map(({ id }) => id));

  /** @param {Piece} piece @param {string} pile @param {Props} style */
  const cardView = ({ id, card }, pile, style, covered = false) => {
    const playable = input?.playable.includes(card) ?? false;
    const where =
      pile === "pyramid" ? t("card.row", { row: SPOTS[id].row + 1 }) : t(`pile.${pile}`);
    const state = covered && !playable ? `, ${t("card.covered")}` : "";
    const worth = value(card) > 10 && !state ? `, ${value(card)}` : "";
    const props = {
      key: id,
      class: [`in-${pile}`, state && "covered", playable && "playable"],
      style,
      "data-mark": marks[card],
      "data-card": card,
      "aria-label": `${cardName(card)}${worth}, ${where}${state}`,
      inert: pile === "foundation",
    };
    if (!input) return h(".card", { ...props, role: "img" }, face(card));
    const pressed = playable ? input.selected === card : null;
    const buttonProps = {
      "aria-pressed": pressed,
      "aria-disabled": !playable,
      tabindex: playable ? 0 : -1,
    };
    return h("button.card", { ...props, ...buttonProps }, face(card));
  };

  const cards = [
    ...table.pyramid.map((piece) => {
      const { row, column } = SPOTS[piece.id];
      const covered = isCovered(piece.id, (place) => places.has(place));
      return cardView(piece, "pyramid", { "--row": row, "--column": column }, covered);
    }),
    ...table.waste.slice(input ? 0 : -FANNED - 1).map((piece, index, { length }) => {
      const depth = length - 1 - index;
      const style = { "--depth": Math.min(depth, FANNED - 1), "--layer": 40 - depth };
      return cardView(piece, "waste", style, depth > 0);
    }),
    ...(table.foundation ?? [])
      .map((piece, index, { length }) => {
        // The lower card of the last pair shows too, while it is pointed at.
        const aside = index === length - 2 && piece.card in marks;
        return { piece, style: { "--layer": 50 + index, "--aside": aside ? 1 : null } };
      })
      .slice(-8)
      .map(({ piece, style }) => cardView(piece, "foundation", style)),
    ...(table.stockTop ? [cardView(table.stockTop, "stock", {})] : []),
  ];
  // A fixed order: an element that is moved in the DOM loses its transition and its focus.
  cards.sort((a, b) => a.props.key - b.props.key);

  return h(
    ".table",
    { class: `stock-${table.rules.stock}`, ...input?.props },
    h(".layout", null, [
      h(".slot.at-waste"),
      h(".slot.at-foundation"),
      h(".cards", null, cards),
      stockView(table, Boolean(input), marks),
      h("p.pile-name.at-stock", { "aria-hidden": true }, redealsText(table) || t("pile.stock")),
      // Stands in for that caption on a table that is too small for it.
      table.redealsLeft !== null &&
        h("p.redeals.at-stock", { "aria-hidden": true }, icon("redeal"), table.redealsLeft),
      h("p.pile-name.at-waste", { "aria-hidden": true }, t("pile.waste")),
      h("p.pile-name.at-foundation", { "aria-hidden": true }, t("pile.foundation")),
      wasteRibbon(table.waste, marks),
    ]),
  );
}

/** @param {Table} table */
function redealsText({ redealsLeft: count }) {
  if (count === null) return "";
  return count ? t("redeals_left", { count }) : t("redeals_left.none");
}

/** @param {Table} table @param {boolean} playable @param {Marks} marks */
function stockView(table, playable, marks) {
  const { stock, redealsLeft, waste } = table;
  const state = stock !== 0 ? "draw" : redealsLeft && waste.length ? "redeal" : "spent";
  const label = [
    playable && state !== "spent" && t(`move.${state}`),
    stock === null ? t("pile.stock") : `${t("pile.stock")}: ${t("cards", { count: stock })}`,
    redealsText(table),
  ];
  const props = {
    class: state,
    "data-mark": marks.stock,
    "aria-label": label.filter(Boolean).join(". "),
  };
  const parts =
    state === "draw"
      ? [face(HIDDEN), stock !== null && h("span.count", null, stock)]
      : [icon(state)];
  if (!playable) return h(".stock.at-stock", { ...props, role: "img" }, parts);
  return h("button.stock.at-stock", { ...props, "aria-disabled": state === "spent" }, parts);
}

/** The whole waste by rank, for planning the next pass. @param {Piece[]} waste @param {Marks} marks */
function wasteRibbon(waste, marks) {
  if (waste.length <= FANNED) return null;
  const label = `${t("pile.waste")}: ${waste.map(({ card }) => cardName(card)).join(", ")}`;
  return h(
    ".ribbon",
    { role: "img", "aria-label": label },
    waste.map(({ card }) => rankMark(card, marks[card])),
  );
}
