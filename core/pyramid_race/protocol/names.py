"""Making a stranger's name or chat line safe to show, without losing any of it."""

import re
import unicodedata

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


def printable(text: str) -> str:
    """One line that no terminal or log can mistake for a command."""
    return re.sub(" +", " ", unicodedata.normalize("NFC", text.translate(_VISIBLE))).strip()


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
    if len(line) > limit or all(unicodedata.category(c) in ("Cf", "Zs", "Mn") for c in line):
        raise Denied(code, f"{what} has 1 to {limit} visible characters")
    return line
