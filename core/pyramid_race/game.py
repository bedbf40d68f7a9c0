"""One racer's cards, and every rule about moving them."""

from __future__ import annotations

from collections.abc import Iterable
from enum import StrEnum
from itertools import combinations

from msgspec import Struct
from msgspec.structs import replace

from pyramid_race.cards import DRAW, HIDDEN, REDEAL, RESTART, UNDO, VALUES, Card, Deck, Move, pair
from pyramid_race.deals import deck_from_seed
from pyramid_race.layout import COVERS, DECK_MASK, DECK_SIZE, PYRAMID_MASK, PYRAMID_SIZE, ROW_PLACES
from pyramid_race.refusals import IllegalMove, Refusal
from pyramid_race.rules import Rules
from pyramid_race.text import check_deck, parse_move

_DEFAULT_RULES = Rules()


class Status(StrEnum):
    PLAYING = "playing"
    WON = "won"
    STUCK = "stuck"


class Game(Struct, frozen=True, gc=False):
    """An immutable position. Begin with `from_seed` or `from_deck`; `play` returns the next one.

    Stock and waste never change their order, so a position is only the set of places that are
    `gone` and a `cursor` into the deck: what lies before it is waste, the rest is stock. A client
    holds the same class over a deck whose unseen cards are `HIDDEN`.
    """

    deck: Deck
    rules: Rules = _DEFAULT_RULES
    undo: bool = False
    gone: int = 0
    cursor: int = PYRAMID_SIZE
    redeals_used: int = 0
    moves: int = 0
    foundation: tuple[Card, ...] = ()
    _seen_before: int = PYRAMID_SIZE
    _previous: Game | None = None
    retry: bool = False

    @classmethod
    def from_deck(
        cls,
        deck: Iterable[Card],
        rules: Rules = _DEFAULT_RULES,
        *,
        undo: bool = False,
        retry: bool = False,
    ) -> Game:
        """Raises BadText unless the deck holds each card once."""
        return cls(check_deck(deck), rules, undo, retry=retry)

    @classmethod
    def from_seed(
        cls, seed: str, rules: Rules = _DEFAULT_RULES, *, undo: bool = False, retry: bool = False
    ) -> Game:
        """Raises BadText for an empty or overlong seed."""
        return cls(deck_from_seed(seed), rules, undo, retry=retry)

    @property
    def pyramid(self) -> tuple[Card | None, ...]:
        """The 28 places from the apex, with None where the card is gone."""
        return tuple(
            None if self.gone >> place & 1 else self.deck[place] for place in range(PYRAMID_SIZE)
        )

    @property
    def stock(self) -> tuple[Card, ...]:
        """Top card first."""
        return tuple(self.deck[place] for place in self.stock_places)

    @property
    def waste(self) -> tuple[Card, ...]:
        """Top card last."""
        return tuple(self.deck[place] for place in self.waste_places)

    @property
    def stock_places(self) -> list[int]:
        return [place for place in range(self.cursor, DECK_SIZE) if not self.gone >> place & 1]

    @property
    def waste_places(self) -> list[int]:
        return [place for place in range(PYRAMID_SIZE, self.cursor) if not self.gone >> place & 1]

    @property
    def redeals_left(self) -> int:
        return self.rules.redeals - self.redeals_used

    @property
    def cleared(self) -> int:
        """Cards removed that count toward the goal."""
        return (self.gone & self._goal).bit_count()

    @property
    def penalty(self) -> int:
        """Cards left in the pyramid."""
        return (~self.gone & PYRAMID_MASK).bit_count()

    @property
    def stock_left(self) -> int:
        """Cards in stock and waste together."""
        return DECK_SIZE - PYRAMID_SIZE - (self.gone >> PYRAMID_SIZE).bit_count()

    @property
    def seen(self) -> int:
        """How many cards, counted from the start of the deck, have ever lain face up."""
        if self.rules.stock == "open":
            return max(self._seen_before, self._stock_top() + 1)
        return self._seen_before

    @property
    def status(self) -> Status:
        if not ~self.gone & self._goal:
            return Status.WON
        if self._stock_top() >= 0 or self.legal_moves():
            return Status.PLAYING
        return Status.STUCK

    def free_cards(self) -> list[Card]:
        """Uncovered pyramid cards, the waste's top and, under `open`, the stock's top."""
        places = [
            place
            for place, covers in enumerate(COVERS)
            if not self.gone >> place & 1 and not covers & ~self.gone
        ]
        places.append(self._waste_top(self.cursor))
        if self.rules.stock == "open":
            places.append(self._stock_top())
        return [self.deck[place] for place in places if place >= 0 and self.deck[place] != HIDDEN]

    def legal_moves(self) -> list[Move]:
        """Kings, then pairs, then the draw or redeal. Never `undo` or `restart`."""
        if not ~self.gone & self._goal:
            return []
        free = self.free_cards()
        couples = list(combinations(free, 2))
        if waste_pair := self._waste_pair():
            couples.append((self.deck[waste_pair[0]], self.deck[waste_pair[1]]))
        moves = [card for card in free if VALUES[card] == 13]
        moves += [
            pair(one, other)
            for one, other in couples
            if VALUES[one] + VALUES[other] == 13 and HIDDEN not in (one, other)
        ]
        if self._stock_top() >= 0:
            moves.append(DRAW)
        elif self.redeals_left and self.stock_left:
            moves.append(REDEAL)
        return moves

    def play(self, move: str) -> Game:
        """The position after a move.

        Raises BadText for text that is no move, and IllegalMove for one that is not allowed here.
        """
        move = parse_move(move)
        if not ~self.gone & self._goal:
            raise IllegalMove(move, Refusal.GAME_OVER)
        if move == DRAW:
            return self._draw()
        if move == REDEAL:
            return self._redeal()
        if move == UNDO:
            return self._take_back()
        if move == RESTART:
            return self._restart()
        return self._remove(move)

    def play_all(self, moves: Iterable[str]) -> Game:
        """The position after several moves. Raises as `play` does."""
        game = self
        for move in moves:
            game = game.play(move)
        return game

    def __str__(self) -> str:
        pyramid = self.pyramid
        rows = [
            "  " * (len(ROW_PLACES) - len(places))
            + "  ".join(pyramid[place] or " ." for place in places)
            for places in ROW_PLACES
        ]
        return "\n".join(
            [
                *rows,
                f"stock: {' '.join(self.stock) or '-'}",
                f"waste: {' '.join(self.waste) or '-'}",
            ]
        )

    def __repr__(self) -> str:
        return f"<Game {self.rules}: {self.status}, {self.cleared} cleared in {self.moves} moves>"

    @property
    def _goal(self) -> int:
        return DECK_MASK if self.rules.goal == "strict" else PYRAMID_MASK

    def _stock_top(self) -> int:
        """Its place, or -1."""
        left = (~self.gone & DECK_MASK) >> self.cursor
        return self.cursor + (left & -left).bit_length() - 1 if left else -1

    def _waste_top(self, before: int) -> int:
        """The last waste place before the given one, or -1."""
        return (~self.gone & ((1 << before) - 1) & ~PYRAMID_MASK).bit_length() - 1

    def _waste_pair(self) -> tuple[int, int] | None:
        """The top two waste places, where the rules let them pair."""
        if self.rules.stock != "pair" or (top := self._waste_top(self.cursor)) < 0:
            return None
        under = self._waste_top(top)
        return (top, under) if under >= 0 else None

    def _next(self, gone: int, cursor: int, redeals_used: int, removed: tuple[Card, ...]) -> Game:
        return Game(
            self.deck,
            self.rules,
            self.undo,
            gone,
            cursor,
            redeals_used,
            self.moves + 1,
            self.foundation + removed,
            max(self.seen, cursor),
            self if self.undo else None,
            self.retry,
        )

    def _draw(self) -> Game:
        left = (~self.gone & DECK_MASK) >> self.cursor
        if not left:
            raise IllegalMove(DRAW, Refusal.STOCK_EMPTY)
        drawn = 0
        for _ in range(self.rules.turn):
            drawn |= left & -left
            left &= left - 1
        return self._next(self.gone, self.cursor + drawn.bit_length(), self.redeals_used, ())

    def _redeal(self) -> Game:
        if self._stock_top() >= 0:
            raise IllegalMove(REDEAL, Refusal.STOCK_NOT_EMPTY)
        if not self.stock_left:
            raise IllegalMove(REDEAL, Refusal.WASTE_EMPTY)
        if not self.redeals_left:
            raise IllegalMove(REDEAL, Refusal.NO_REDEALS)
        return self._next(self.gone, PYRAMID_SIZE, self.redeals_used + 1, ())

    def _take_back(self) -> Game:
        if not self.undo:
            raise IllegalMove(UNDO, Refusal.UNDO_OFF)
        if self._previous is None:
            raise IllegalMove(UNDO, Refusal.NOTHING_TO_UNDO)
        # The deck is carried back too: a client's copy may have learnt cards since.
        return replace(self._previous, deck=self.deck, moves=self.moves + 1, _seen_before=self.seen)

    def _restart(self) -> Game:
        if not self.retry:
            raise IllegalMove(RESTART, Refusal.RETRY_OFF)
        if not self.moves:
            raise IllegalMove(RESTART, Refusal.NOTHING_TO_RESTART)
        dealt = Game(self.deck, self.rules, self.undo, retry=True)
        return replace(dealt, moves=self.moves + 1, _seen_before=self.seen)

    def _remove(self, move: Move) -> Game:
        one, paired, other = move.partition("+")
        if one == other:
            raise IllegalMove(move, Refusal.SAME_CARD, one)
        first = self._place_of(move, one)
        second = self._place_of(move, other) if paired else first
        if self._waste_pair() not in ((first, second), (second, first)):
            if obstacle := self._obstacle(first):
                raise IllegalMove(move, obstacle, one)
            if obstacle := self._obstacle(second):
                raise IllegalMove(move, obstacle, other)
        if not paired and VALUES[one] != 13:
            raise IllegalMove(move, Refusal.NOT_KING, one)
        if paired and VALUES[one] + VALUES[other] != 13:
            raise IllegalMove(move, Refusal.NOT_13)
        removed = (self.deck[first], self.deck[second]) if paired else (self.deck[first],)
        gone = self.gone | 1 << first | 1 << second
        return self._next(gone, self.cursor, self.redeals_used, removed)

    def _place_of(self, move: Move, card: Card) -> int:
        try:
            return self.deck.index(card)
        except ValueError:  # a client's copy, and the card has not been turned yet
            raise IllegalMove(move, Refusal.IN_STOCK, card) from None

    def _obstacle(self, place: int) -> Refusal | None:
        if self.gone >> place & 1:
            return Refusal.GONE
        if place < PYRAMID_SIZE:
            return Refusal.COVERED if COVERS[place] & ~self.gone else None
        if place < self.cursor:
            return None if place == self._waste_top(self.cursor) else Refusal.BURIED
        if self.rules.stock == "open" and place == self._stock_top():
            return None
        return Refusal.IN_STOCK
