"""Random names for things, and the hash under which secrets are kept."""

from hashlib import sha256
from random import Random

_LETTERS = "bcdfghjkmnpqrstvwxz23456789"  # no vowels, so no words


def new_player_id(random: Random) -> str:
    return "".join(random.choices(_LETTERS, k=12))


def new_race_id(random: Random) -> str:
    """95 bits: knowing it is what opens a record."""
    return "".join(random.choices(_LETTERS, k=20))


def new_token(random: Random) -> str:
    return f"{random.getrandbits(192):048x}"


def hash_secret(secret: str) -> bytes:
    """A fast hash is enough for secrets that are random or short-lived."""
    return sha256(secret.encode()).digest()
