"""Making a stranger's name or chat line safe to show, without losing any of it."""

import re
import unicodedata
from functools import lru_cache

from pyramid_race.protocol.errors import Code, Denied

MAX_NAME_LENGTH = 32
MAX_TITLE_LENGTH = 60
MAX_CHAT_LENGTH = 300

# Control codes become their visible pictures (ESC shows as ␛). Direction overrides go: they
# would reorder the text around them, and right-to-left scripts do not need them.
_VISIBLE: dict[int, str | None] = {
    **{code: chr(0x2400 + code) for code in range(0x20)},
    0x7F: "␡",
    **dict.fromkeys((*range(0x80, 0xA0), *range(0xD800, 0xE000)), "\ufffd"),
    **dict.fromkeys((*range(0x202A, 0x202F), *range(0x2066, 0x206A))),
    **dict.fromkeys(map(ord, "\t\n\r\u2028\u2029"), " "),
}

# Letters and symbols that are drawn as nothing: Hangul fillers, the blank Braille pattern, the
# object replacement character, the blank hieroglyphs and the musical null notehead.
_BLANKS = frozenset("\u115f\u1160\u3164\uffa0\u2800\ufffc\U00013441\U00013442\U0001d159")
# Unicode keeps these for invisible characters to come.
_RESERVED = re.compile("[\u2065\ufff0-\ufff8\U000e0000-\U000e0fff]")


def printable(text: str) -> str:
    """One line that no terminal or log can mistake for a command."""
    return re.sub(" +", " ", unicodedata.normalize("NFC", text.translate(_VISIBLE))).strip()


@lru_cache(maxsize=4096)
def searchable(text: str) -> str:
    """Without case or accents, so that "isik" finds "Işık"."""
    letters = unicodedata.normalize("NFKD", text.strip().casefold().replace("ı", "i"))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def clean_name(text: str) -> str:
    """Raises Denied for a name that is blank or too long."""
    return _clean(text, MAX_NAME_LENGTH, Code.BAD_NAME, "a name")


def clean_title(text: str) -> str:
    """For an event or a club. Raises Denied for a title that is blank or too long."""
    return _clean(text, MAX_TITLE_LENGTH, Code.BAD_TITLE, "a title")


def clean_chat(text: str) -> str:
    """Raises Denied for a line that is blank or too long."""
    return _clean(text, MAX_CHAT_LENGTH, Code.BAD_CHAT, "a chat line")


def _clean(text: str, limit: int, code: Code, what: str) -> str:
    line = printable(text)
    if len(line) > limit or all(map(_is_invisible, line)):
        raise Denied(code, f"{what} has 1 to {limit} visible characters")
    return line


def _is_invisible(character: str) -> bool:
    return (
        unicodedata.category(character) in ("Cf", "Zs", "Mn")
        or character in _BLANKS
        or _RESERVED.match(character) is not None
    )
