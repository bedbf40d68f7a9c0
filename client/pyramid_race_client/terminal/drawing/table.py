"""One game's cards on the felt: pyramid, stock, waste and foundation."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple, Self

from textual.geometry import Region

from pyramid_race.cards import HIDDEN, Card
from pyramid_race.game import Game
from pyramid_race.layout import COVERS, DECK_SIZE, PYRAMID_SIZE, ROW_PLACES, ROWS
from pyramid_race.protocol.updates import Board
from pyramid_race.rules import Rules
from pyramid_race_client.terminal.drawing import palette
from pyramid_race_client.terminal.drawing.canvas import Action, Canvas
from pyramid_race_client.terminal.drawing.cards import (
    paint_back,
    paint_card,
    paint_sliver,
    paint_space,
)
from pyramid_race_client.terminal.language import Words
from pyramid_race_client.terminal.phrases import rank_face

_FAN = 2  # waste cards that show beside the top one
_FAN_WIDTH = 5
FACE_DOWN = (HIDDEN,) * PYRAMID_SIZE


class Position(NamedTuple):
    """What a viewer may see of a game. Without a `board`, only the pyramid is drawn."""

    pyramid: Sequence[Card] = FACE_DOWN
    gone: int = 0
    board: Board | None = None

    @classmethod
    def before_deal(cls, rules: Rules) -> Self:
        return cls(board=Board((), DECK_SIZE - PYRAMID_SIZE, None, (), rules.redeals, 0))

    @classmethod
    def of(cls, game: Game) -> Self:
        stock = game.stock
        top = stock[0] if stock and game.rules.stock == "open" else None
        board = Board(game.waste, len(stock), top, game.foundation, game.redeals_left, game.moves)
        return cls(game.deck[:PYRAMID_SIZE], game.gone, board)


class Scale(NamedTuple):
    """A card's size, the rows between two tiers, and the rows above the apex."""

    card_width: int
    card_height: int
    step: int
    lift: int

    @property
    def margin(self) -> int:
        return int(self.card_height > 1)

    @property
    def width(self) -> int:
        return ROWS * (self.card_width + 1) - 1 + 3 * self.margin

    @property
    def height(self) -> int:
        return self.lift + (ROWS - 1) * self.step + self.card_height


SCALES = (
    Scale(13, 9, 5, 1),
    Scale(11, 7, 4, 2),
    Scale(9, 7, 3, 3),
    Scale(7, 5, 3, 3),
    Scale(7, 5, 2, 4),
    Scale(5, 3, 2, 2),
    Scale(3, 1, 1, 0),
    Scale(2, 1, 1, 0),
)


def scale_for(width: int, height: int) -> Scale:
    """The largest that fits, or else the smallest."""
    fitting = (scale for scale in SCALES if scale.width <= width and scale.height <= height)
    return next(fitting, SCALES[-1])


def lay_felt(canvas: Canvas, area: Region) -> tuple[Region, Region]:
    """Divides a page into felt for a table and a panel beside it, and returns the two."""
    side = max(22, min(38, area.width // 4)) if area.width >= 50 else 0
    felt, panel = area.split_vertical(area.width - side)
    canvas.fill(felt.grow((0, 0, 1, 0)), palette.FELT)  # notices lie on the felt too
    return felt, panel.shrink((0, 1, 0, 1))


@dataclass
class Table:
    """`marks` gives cards another colour. With `on_card` and `on_stock`, the cards take clicks."""

    words: Words
    position: Position
    marks: Mapping[Card, str] = field(default_factory=dict)
    on_card: Callable[[Card], object] | None = None
    on_stock: Action | None = None

    def paint(self, canvas: Canvas, area: Region) -> None:
        scale = scale_for(area.width, area.height)
        left = area.x + max(0, area.width - scale.width) // 2
        top = area.y + max(0, area.height - scale.height) // 2
        if board := self.position.board:
            paint_piles = self._paint_piles if scale.margin else self._paint_small_piles
            paint_piles(canvas, Region(left, top, scale.width, scale.height), scale, board)
        self._paint_pyramid(canvas, left + 2 * scale.margin, top + scale.lift, scale)

    def _paint_pyramid(self, canvas: Canvas, left: int, top: int, scale: Scale) -> None:
        pyramid, gone, _ = self.position
        pitch = scale.card_width + 1
        for row, places in enumerate(ROW_PLACES):
            indent = left + (ROWS - 1 - row) * pitch // 2
            for column, place in enumerate(places):
                if not gone >> place & 1:
                    area = Region(indent + column * pitch, top + row * scale.step, *scale[:2])
                    covered = palette.COVERED_CARD if row % 2 * scale.margin else palette.DEEP_CARD
                    paper = covered if COVERS[place] & ~gone else palette.FREE_CARD
                    self._paint_card(canvas, area, pyramid[place], paper)

    def _paint_card(self, canvas: Canvas, area: Region, card: Card, paper: str) -> None:
        paint_card(canvas, self.words, area, card, self.marks.get(card, paper))
        self._take_clicks(canvas, area, card)

    def _take_clicks(self, canvas: Canvas, area: Region, card: Card) -> None:
        if self.on_card:
            canvas.on_click(area, partial(self.on_card, card))

    def _paint_piles(self, canvas: Canvas, area: Region, scale: Scale, board: Board) -> None:
        words, y = self.words, area.y
        stock = Region(area.x + 1, y + 1, scale.card_width, scale.card_height)
        self._paint_stock(canvas, stock, board)
        if board.redeals_left is not None:
            left = board.redeals_left
            text = words("redeals_left", count=left) if left else words("redeals_left.none")
            end = canvas.write(stock.x, stock.bottom, text, palette.FELT_TEXT)
            if self.on_stock and board.stock_top:
                # The face-up top of an open stock is a card to pick, so drawing needs a button.
                button = f" {words('move.draw')} ▸ "
                y_button = stock.bottom + 1
                end = canvas.write(stock.x, y_button, button, palette.STRONG, palette.CARD_BACK)
                button_area = Region(stock.x, y_button, end - stock.x, 1)
                canvas.on_click(button_area, self.on_stock, repeats=True)

        waste = stock.translate((stock.width + 1 + _FAN_WIDTH, 0))
        under = board.waste[-1 - _FAN : -1]
        for number, card in enumerate(under):
            sliver = waste.translate((-sum(1 + len(rank_face(c)) for c in under[number:]), 0))
            paint_sliver(canvas, sliver, card, self.marks.get(card, palette.COVERED_CARD))
            self._take_clicks(canvas, sliver, card)
        self._paint_top(canvas, waste, board.waste)
        if board.stock is not None:
            x = canvas.write(stock.x, y, words("pile.stock"), palette.FELT_TEXT)
            canvas.write(x, y, f" {board.stock}", palette.STRONG)
        self._paint_waste_list(canvas, waste.x, y, area.right - 1, board.waste)

        if board.foundation is not None:
            pile = Region(area.right - 1 - stock.width, stock.y, stock.width, stock.height)
            if board.foundation:
                paint_card(canvas, words, pile, board.foundation[-1], palette.COVERED_CARD)
            else:
                paint_space(canvas, pile)
            x = canvas.write_right(
                pile.right, pile.bottom, str(len(board.foundation)), palette.STRONG
            )
            canvas.write_right(x - 1, pile.bottom, words("pile.foundation"), palette.FELT_TEXT)

    def _paint_waste_list(
        self, canvas: Canvas, x: int, y: int, right: int, waste: Sequence[Card]
    ) -> None:
        """The whole waste is open to its racer: its ranks, top first, once the fan hides some."""
        x = canvas.write(x, y, f"{self.words('pile.waste')} ", palette.FELT_TEXT)
        if len(waste) > 1 + _FAN:
            ranks = " ".join(rank_face(card) for card in reversed(waste))
            if len(ranks) > right - x:
                ranks = "".join(card[0] for card in reversed(waste))
            canvas.write(x, y, ranks, palette.TEXT, width=right - x)

    def _paint_small_piles(self, canvas: Canvas, area: Region, scale: Scale, board: Board) -> None:
        stock = Region(area.x, area.y, scale.card_width, 1)
        self._paint_stock(canvas, stock, board)
        self._paint_top(canvas, stock.translate((stock.width + 1, 0)), board.waste)
        if board.stock is not None:
            end = canvas.write(area.x, area.y + 1, str(board.stock), palette.FELT_TEXT)
            if self.on_stock:
                canvas.on_click(Region(area.x, area.y + 1, end - area.x, 1), self.on_stock)
        if board.redeals_left is not None:
            canvas.write_right(area.right, area.y, f"↻{board.redeals_left}", palette.FELT_TEXT)

    def _paint_top(self, canvas: Canvas, area: Region, waste: Sequence[Card]) -> None:
        if waste:
            self._paint_card(canvas, area, waste[-1], palette.FREE_CARD)
        else:
            paint_space(canvas, area)

    def _paint_stock(self, canvas: Canvas, area: Region, board: Board) -> None:
        if self.on_stock:
            canvas.on_click(area, self.on_stock, repeats=bool(board.stock))
        if board.stock_top:
            self._paint_card(canvas, area, board.stock_top, palette.FREE_CARD)
        elif board.stock != 0:
            paint_back(canvas, area)
        elif board.redeals_left and board.waste:
            paint_space(canvas, area, f"↻ {board.redeals_left}"[: area.width], palette.ACCENT)
        else:
            paint_space(canvas, area, "✕")
