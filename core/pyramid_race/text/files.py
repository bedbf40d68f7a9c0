"""What deck and move files have in common: encodings, comments, separators and JSON."""

import codecs
import re

import msgspec

from pyramid_race.text.notation import BadText

_SEPARATORS = re.compile(r"""[\s,;|"'“”‘’\x1a]+""")
_UNSEEN = re.compile(r"\ufeff|\x1b\[[0-9;]*m")  # byte-order marks, and a terminal's colours


def decode_text(data: bytes) -> str:
    """A file's text: UTF-8, UTF-16 or UTF-32, with or without a byte-order mark."""
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        encoding = "utf-32"
    elif data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encoding = "utf-16"
    elif 4 * data.count(0) > len(data):  # a stray NUL is a mistake in the text, not UTF-16
        encoding = "utf-16-be" if data[::2].count(0) > data[1::2].count(0) else "utf-16-le"
    else:
        encoding = "utf-8-sig"
    # A title or comment in an old code page must not spoil the cards below it.
    return data.decode(encoding, errors="replace")


def as_text(content: str | bytes) -> str:
    return _UNSEEN.sub("", decode_text(content) if isinstance(content, bytes) else content)


def numbered_lines(text: str) -> list[tuple[int, str]]:
    """Each line that holds more than a comment, without its comment."""
    lines = (line.partition("#")[0].strip() for line in text.splitlines())
    return [(number, line) for number, line in enumerate(lines, 1) if line]


def words_of(line: str) -> list[str]:
    """A pair is one word, also with spaces around its plus sign."""
    joined = "+".join(part.strip() for part in line.split("+"))
    return [word for part in _SEPARATORS.split(joined) if (word := part.strip("()[]"))]


def json_lists(text: str, key: str) -> list[list[str]] | None:
    """The words under `key` in each JSON object of the text, or None if it is not JSON.

    The text is one JSON value, or one a line. A bare list stands for itself. Raises BadText.
    """
    stripped = (line.strip("\x1a \t\r") for line in text.split("\n"))
    lines = [line for line in stripped if line and not line.startswith(("#", "//", "```"))]
    whole = "\n".join(lines)
    if not whole.startswith(("{", "[")):
        return None
    try:
        values = msgspec.json.Decoder().decode_lines(whole)
    except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
        if re.match(r'{\s*"', whole):
            raise BadText(f"it cannot be read as JSON: {error}") from None
        return None  # a title in brackets, or a list without quotes
    return [_words_under(key, value) for value in values]


def _words_under(key: str, value: object) -> list[str]:
    match value.get(key) if isinstance(value, dict) else value:
        case str(words):
            return words_of(words)
        case list(words) if all(isinstance(word, str) for word in words):
            return words
    raise BadText(f"this JSON has no list under the key {key!r}")
