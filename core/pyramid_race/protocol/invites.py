"""Invite codes, and the addresses of a server's pages."""

import re
from random import Random
from urllib.parse import unquote, urlsplit, urlunsplit

from pyramid_race.text import BadText, quote

# No vowels, so no rude words; and none of 0 O, 1 I, 5 S, 2 Z, B D P T V, which are misread or
# misheard for one another. Eight of these hold 33 bits.
ALPHABET = "FHJKLMQRWXY2346789"
CODE_LENGTH = 8
DEFAULT_PORT = 8765


def new_code(random: Random, length: int = CODE_LENGTH) -> str:
    return "".join(random.choices(ALPHABET, k=length))


def clean_code(text: str) -> str:
    """A code as typed, in any letter case and with spaces or dashes, as the server knows it."""
    return re.sub(r"[\W_]", "", text).upper()


def spell_code(code: str) -> str:
    """In groups of four, for reading aloud."""
    return "-".join(code[start : start + 4] for start in range(0, len(code), 4))


def base_url(server: str) -> str:
    """A server's address as `http(s)://HOST[:PORT][/PATH]`, however typed. Raises BadText."""
    text = server.strip()
    try:
        parts = urlsplit(text if "://" in text else f"http://{text}")
        _ = parts.port  # reading it checks it
    except ValueError:
        raise BadText(f"{quote(server)} is not a server's address") from None
    scheme = {"ws": "http", "wss": "https"}.get(parts.scheme, parts.scheme)
    if scheme not in ("http", "https") or not parts.hostname or re.search(r"\s", text):
        raise BadText(f"{quote(server)} is not a server's address (http://HOST:PORT)")
    path = parts.path.rstrip("/")
    if parts.scheme != scheme:
        path = path.removesuffix("/ws")
    return urlunsplit((scheme, parts.netloc, path, "", ""))


def parse_invite(invite: str, server: str | None = None) -> tuple[str, str]:
    """The base URL and code in a link, or in a bare code with its server. Raises BadText."""
    link = re.fullmatch(r"(.+)/r/([^/?#]+)/?(?:[?#].*)?", invite.strip(), re.IGNORECASE)
    if link:
        return base_url(link[1]), clean_code(unquote(link[2]))
    if "/" in invite or ":" in invite or not clean_code(invite):
        raise BadText(f"{quote(invite)} is not an invite (http://HOST:PORT/r/CODE)")
    if server is None:
        raise BadText("a bare code needs a server; give the whole link, or name the server too")
    return base_url(server), clean_code(invite)


def socket_url(base: str) -> str:
    return f"ws{base.removeprefix('http')}/ws"


def invite_url(base: str, code: str) -> str:
    return f"{base}/r/{code}"


def record_url(base: str, race: str) -> str:
    return f"{base}/races/{race}.json"


def replay_url(base: str, race: str) -> str:
    return f"{base}/races/{race}"


def report_url(base: str, report: str) -> str:
    return f"{base}/reports/{report}"


def club_url(base: str, club: str) -> str:
    return f"{base}/clubs/{club}"
