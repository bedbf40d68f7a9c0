"""Why a move cannot be played."""

from enum import StrEnum

from pyramid_race.cards import Card, Move


class Refusal(StrEnum):
    GAME_OVER = "game_over"
    STOCK_EMPTY = "stock_empty"
    STOCK_NOT_EMPTY = "stock_not_empty"
    WASTE_EMPTY = "waste_empty"
    NO_REDEALS = "no_redeals"
    COVERED = "covered"
    BURIED = "buried"
    IN_STOCK = "in_stock"
    GONE = "gone"
    SAME_CARD = "same_card"
    NOT_13 = "not_13"
    NOT_KING = "not_king"
    UNDO_OFF = "undo_off"
    NOTHING_TO_UNDO = "nothing_to_undo"
    RETRY_OFF = "retry_off"
    NOTHING_TO_RESTART = "nothing_to_restart"


_WORDS = {
    Refusal.GAME_OVER: "the game is already won",
    Refusal.STOCK_EMPTY: "the stock is empty",
    Refusal.STOCK_NOT_EMPTY: "the stock still has cards",
    Refusal.WASTE_EMPTY: "the waste is empty",
    Refusal.NO_REDEALS: "no redeals are left",
    Refusal.COVERED: "{card} is covered",
    Refusal.BURIED: "{card} is not on top of the waste",
    Refusal.IN_STOCK: "{card} is face down in the stock",
    Refusal.GONE: "{card} is already gone",
    Refusal.SAME_CARD: "a card cannot pair with itself",
    Refusal.NOT_13: "the cards do not add up to 13",
    Refusal.NOT_KING: "only a king goes alone",
    Refusal.UNDO_OFF: "undo is off",
    Refusal.NOTHING_TO_UNDO: "there is no move to take back",
    Refusal.RETRY_OFF: "retry is off",
    Refusal.NOTHING_TO_RESTART: "no move has been made yet",
}


class IllegalMove(ValueError):
    """A well-formed move that the position does not allow. `card` is the one at fault, if any."""

    def __init__(self, move: Move, reason: Refusal, card: Card | None = None) -> None:
        super().__init__(move, reason, card)
        self.move = move
        self.reason = reason
        self.card = card

    def __str__(self) -> str:
        return _WORDS[self.reason].format(card=self.card)
