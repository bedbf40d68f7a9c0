"""From a seed to a deck, and the commitment that proves a deck was not changed."""

import unicodedata
from collections.abc import Iterable
from hashlib import sha256
from random import Random
from typing import Literal, TypeAlias

from msgspec import Struct

from pyramid_race.cards import CARDS, Card, Deck
from pyramid_race.rules import Rules
from pyramid_race.text import BadText

MAX_SEED_LENGTH = 64

DealKind: TypeAlias = Literal["easy", "no_guess", "tricky", "winnable", "any"]


class Deal(Struct, frozen=True):
    """A deck, and the seed behind it unless it was typed in or constructed."""

    deck: Deck
    seed: str | None = None
    kind: DealKind | None = None  # what the server has proven of a deal that it chose


class DealOrder(Struct, frozen=True):
    """The deal that a room asks for. It is `reusable` where no two people race on it."""

    rules: Rules
    kind: DealKind = "no_guess"
    reusable: bool = False


def clean_seed(text: str) -> str:
    """A seed trimmed and in form NFC. Raises BadText unless it has 1 to 64 code points."""
    seed = unicodedata.normalize("NFC", text.strip())
    if not 1 <= len(seed) <= MAX_SEED_LENGTH:
        raise BadText(f"a seed has 1 to {MAX_SEED_LENGTH} characters, not {len(seed)}")
    if any(unicodedata.category(character) == "Cs" for character in seed):
        raise BadText("a seed must be valid Unicode text")
    return seed


def deck_from_seed(seed: str) -> Deck:
    """The deck that a seed stands for, now and in every later version. Raises BadText."""
    return shuffle(clean_seed(seed))


def shuffle(seed: str) -> Deck:
    """As `deck_from_seed`, unchecked: a rematch's `SEED/2` may pass the length limit."""
    return tuple(sorted(CARDS, key=lambda card: sha256(f"{seed}:{card}".encode()).digest()))


def random_hex(random: Random) -> str:
    """128 bits, for a seed or a salt. A shorter seed could be found from the visible pyramid."""
    return f"{random.getrandbits(128):032x}"


def random_deal(random: Random) -> Deal:
    seed = random_hex(random)
    return Deal(shuffle(seed), seed)


def commitment(salt: str, deck: Iterable[Card]) -> str:
    """What the server publishes before a race: the SHA-256 of `SALT:DECK`, in hex."""
    return sha256(f"{salt}:{' '.join(deck)}".encode()).hexdigest()
