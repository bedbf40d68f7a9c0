"""Turns a racer's keys and clicks into moves, in the order in which they came."""

from collections import deque
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from pyramid_race.cards import DRAW, HIDDEN, RANKS, REDEAL, RESTART, UNDO, Card, Move, pair, value
from pyramid_race.game import Game, Status
from pyramid_race.layout import COVERS, PYRAMID_SIZE
from pyramid_race.refusals import IllegalMove, Refusal
from pyramid_race_client.terminal.drawing import palette
from pyramid_race_client.terminal.language import Words
from pyramid_race_client.terminal.phrases import card_face, rank_face

MAX_WAITING = 200


class _Step(NamedTuple):
    take: Callable[[], None]
    needs_cards: bool = True


class MoveInput:
    """Holds at most one picked card.

    Only the server knows what a draw turns up. A key that could mean that card waits for it, and
    all later keys wait behind that one. Call `catch_up` whenever the game may have changed.
    """

    def __init__(
        self,
        words: Words,
        game: Callable[[], Game],
        play: Callable[[Move], object],
        explain: Callable[[str], None],
    ) -> None:
        self._words = words
        self._game = game
        self._send = play
        self._explain = explain
        self._waiting: deque[_Step] = deque()
        self._partner = 0
        self._faulty: Card | None = None
        self.picked: Card | None = None

    def type_rank(self, rank: str) -> None:
        self._queue(partial(self._pick_rank, rank))

    def click(self, card: Card) -> None:
        """A card still face down is on its way: the click is meant for whatever it proves to be."""
        if card == HIDDEN:
            self._queue(self._pick_newest)
        else:
            self._queue(partial(self._pick, card), needs_cards=False)

    def pick_waste(self) -> None:
        self._queue(self._pick_waste)

    def draw(self) -> None:
        self._queue(self._draw, needs_cards=False)

    def undo(self) -> None:
        self._queue(partial(self._play, UNDO), needs_cards=False)

    def restart(self) -> None:
        self._queue(partial(self._play, RESTART), needs_cards=False)

    def take_pair(self) -> None:
        self._queue(self._take_pair)

    def next_partner(self) -> None:
        self._queue(self._next_partner)

    def put_down(self) -> None:
        self._queue(partial(self._hold, None), needs_cards=False)

    def catch_up(self) -> None:
        if self.picked and self.picked not in _playable(self._game()):
            self._hold(None)
        while self._waiting and not (self._waiting[0].needs_cards and self._awaits_card()):
            self._faulty = None
            self._waiting.popleft().take()

    def partners(self) -> list[Card]:
        """What the picked card can go with; first the one that a key would take."""
        game, picked = self._game(), self.picked
        if picked is None:
            return []
        legal = game.legal_moves()
        cards = [card for card in _playable(game) if pair(picked, card) in legal]
        turn = self._partner % len(cards) if cards else 0
        return cards[turn:] + cards[:turn]

    def marks(self) -> dict[Card, str]:
        """The partner is marked only where there is a choice, so that it is no hint."""
        marks = {self._faulty: palette.FAULTY_CARD} if self._faulty else {}
        if len(partners := self.partners()) > 1:
            marks[partners[0]] = palette.PARTNER_CARD
        return marks | ({self.picked: palette.PICKED_CARD} if self.picked else {})

    def _queue(self, take: Callable[[], None], *, needs_cards: bool = True) -> None:
        if len(self._waiting) < MAX_WAITING:
            self._waiting.append(_Step(take, needs_cards))
        self.catch_up()

    def _awaits_card(self) -> bool:
        game = self._game()
        return HIDDEN in game.deck[: game.seen] or (
            game.rules.stock == "open" and game.stock[:1] == (HIDDEN,)
        )

    def _hold(self, card: Card | None) -> None:
        self.picked, self._partner = card, 0

    def _play(self, move: Move) -> None:
        self._hold(None)
        try:
            self._game().play(move)
        except IllegalMove as illegal:
            self._faulty = illegal.card
            self._explain(self._words.error(illegal.reason))
        else:
            self._send(move)

    def _draw(self) -> None:
        self._play(DRAW if self._game().stock else REDEAL)

    def _pick_waste(self) -> None:
        if waste := self._game().waste:
            self._pick(waste[-1])
        else:
            self._explain(self._words.error(Refusal.WASTE_EMPTY))

    def _pick_newest(self) -> None:
        game = self._game()
        if game.rules.stock == "open" and game.stock:
            self._pick(game.stock[0])
        else:
            self._pick_waste()

    def _pick_rank(self, rank: str) -> None:
        game, picked = self._game(), self.picked
        cards = [card for card in _playable(game) if card[0] == rank]
        if not cards:
            self._hold(None)
            self._explain(self._words("race.none_free", rank=self._words(f"rank.{rank}")))
        elif picked in cards:
            self._hold(cards[(cards.index(picked) + 1) % len(cards)])
        elif picked and value(picked) + value(cards[0]) == 13:
            # Two waste cards may pair with each other and with nothing else.
            moves = [pair(picked, card) for card in self.partners()]
            moves += [move for move in game.legal_moves() if rank in move[::3] and "+" in move]
            self._play(moves[0] if moves else pair(picked, cards[0]))
        else:
            self._pick(cards[0])

    def _pick(self, card: Card) -> None:
        game, picked = self._game(), self.picked
        if card in game.foundation:
            return  # a click that waited behind the move which took its card
        if card == picked:
            self._hold(None)
        elif value(card) == 13 or card not in _playable(game):
            self._play(card)  # for any but a free king, the rules say what is in the way
        elif picked and value(picked) + value(card) == 13:
            self._play(pair(picked, card))
        else:
            self._hold(card)
            if picked and picked[0] != card[0]:
                self._explain(
                    self._words(
                        "race.not_13",
                        one=card_face(picked),
                        other=card_face(card),
                        total=value(picked) + value(card),
                        rank=rank_face(wanted_rank(picked)),
                    )
                )

    def _take_pair(self) -> None:
        if self.picked:
            self._pick_rank(wanted_rank(self.picked))

    def _next_partner(self) -> None:
        self._partner += 1


def wanted_rank(card: Card) -> str:
    return RANKS[12 - value(card)]


def is_dead_end(game: Game) -> bool:
    """Whether the racer has seen the whole stock, and no turn of it brings another removal."""
    if HIDDEN in game.deck or game.status is Status.WON:
        return False
    last_pass = game.redeals_used + 1  # any later one shows the same cards
    while game.redeals_used <= last_pass and (moves := game.legal_moves()):
        if moves[0] not in (DRAW, REDEAL):
            return False
        game = game.play(moves[0])
    return True


def _playable(game: Game) -> list[Card]:
    """Best first: pyramid cards before the others, and of those the one that frees the most."""
    cards = game.free_cards()
    paired = (card for move in game.legal_moves() if "+" in move for card in move.split("+"))
    cards += [card for card in dict.fromkeys(paired) if card not in cards]

    def merit(card: Card) -> int:
        place = game.deck.index(card)
        if place >= PYRAMID_SIZE:
            return -1
        return sum(covers & ~game.gone == 1 << place for covers in COVERS)

    return sorted(cards, key=merit, reverse=True)
