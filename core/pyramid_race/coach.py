"""Which removals are safe, and why: for the coach, the `hard` bot and the review.

It uses only what the racer has seen. docs/solver.md lists the reasons and the cards of each.
"""

from pyramid_race.cards import DRAW, REDEAL, RESTART, UNDO, VALUES, Card, Move
from pyramid_race.game import Game, Status
from pyramid_race.layout import DECK_SIZE, PYRAMID_SIZE
from pyramid_race.protocol.updates import Advice
from pyramid_race.solver.budget import BudgetSpent
from pyramid_race.solver.foresight import Foresight, can_meet, count_cards

# A server calls the coach between moves. Past this bound it takes a removal to be safe.
_POSITIONS = 300
_TURNS = (DRAW, REDEAL)


def hint(game: Game) -> Advice | None:
    """A safe removal, or else the draw or redeal. None if the racer can tell that nothing wins."""
    foresight = Foresight(game, _POSITIONS)
    moves = game.legal_moves()
    if not moves or not _has_hope(foresight, game):
        return None
    if safe := _safe_removals(foresight, game):
        return _explain_removal(game, max(safe, key=lambda move: _worth(game, move)))
    *removals, turn = moves
    if turn not in _TURNS or _turning_is_futile(foresight, game):
        return None
    if not removals:
        return Advice(turn, turn)
    return Advice(turn, f"{turn}_instead", _cards(removals[0]))


def warning(before: Game, move: Move) -> Advice | None:
    """Why a legal move is an unsafe removal, or None if it is not."""
    if move in (DRAW, REDEAL, UNDO, RESTART):
        return None
    foresight, after = Foresight(before, _POSITIONS), before.play(move)
    try:
        if foresight.can_empty(count_cards(after)):
            return None
        if not foresight.can_empty(count_cards(before)):
            return Advice(move, "already_lost")
    except BudgetSpent:
        return None
    used = _cards(move)
    for card in used:
        for waiting in _in_pyramid(after, 13 - VALUES[card]):
            if not _partners_left(after, waiting):
                return Advice(move, "last_partner", (card, waiting))
    waiting_cards = [other for card in used for other in _in_pyramid(after, VALUES[card])]
    return Advice(move, "too_few_partners", (*used, *waiting_cards))


def explain_mistake(before: Game, move: Move) -> tuple[Advice, Move | None] | None:
    """How a move left the careful lines, and what to play instead. None if it did not."""
    advised = hint(before)
    better = advised.move if advised else None
    if move not in _TURNS:
        unsafe = warning(before, move)
        return (unsafe, better) if unsafe else None
    if better is None or better in _TURNS:
        return None
    return Advice(move, "passed_pair" if "+" in better else "passed_king", _cards(better)), better


def _has_hope(foresight: Foresight, game: Game) -> bool:
    try:
        return foresight.has_hope(game)
    except BudgetSpent:
        return True


def _safe_removals(foresight: Foresight, game: Game) -> list[Move]:
    removals = (move for move in game.legal_moves() if move not in _TURNS)
    return [move for move in removals if _has_hope(foresight, game.play(move))]


def _turning_is_futile(foresight: Foresight, game: Game) -> bool:
    """Whether the racer has seen the whole stock, and no turn of it brings a safe removal."""
    if game.seen < DECK_SIZE:
        return False
    last_pass = game.redeals_used + 1  # any later one shows the same cards
    while game.status == Status.PLAYING and game.redeals_used <= last_pass:
        if _safe_removals(foresight, game):
            return False
        if (turn := game.legal_moves()[-1]) not in _TURNS:
            break
        game = game.play(turn)
    return True


def _worth(game: Game, removal: Move) -> tuple[bool, int, int]:
    """Kings first, then what takes most from the pyramid, then what uncovers most of it."""
    after = game.play(removal)
    pyramid = game.deck[:PYRAMID_SIZE]
    return "+" not in removal, -after.penalty, sum(card in pyramid for card in after.free_cards())


def _explain_removal(game: Game, removal: Move) -> Advice:
    cards = _cards(removal)
    if len(cards) == 1:
        return Advice(removal, "king", cards)
    in_pyramid = [card for card in cards if card in game.pyramid]
    for card, partner in (cards, cards[::-1]):
        if card in in_pyramid and _partners_left(game, card) == 1:
            return Advice(removal, "only_partner", (partner, card))
    return Advice(removal, ("spare_pair", "safe_pair", "pyramid_pair")[len(in_pyramid)], cards)


def _partners_left(game: Game, card: Card) -> int:
    """How many cards could still pair with one of the pyramid: none that lies over or under it."""
    value, place = 13 - VALUES[card], game.deck.index(card)
    removed = sum(VALUES[other] == value for other in game.foundation)
    apart = sum(not can_meet(place, game.deck.index(other)) for other in _in_pyramid(game, value))
    return 4 - removed - apart


def _in_pyramid(game: Game, value: int) -> list[Card]:
    return [card for card in game.pyramid if card and VALUES[card] == value]


def _cards(removal: Move) -> tuple[Card, ...]:
    return tuple(removal.split("+"))
