"""Invite codes, and the addresses of a server's pages."""

import re
import unicodedata
from ipaddress import ip_address
from random import Random
from urllib.parse import unquote, urlsplit, urlunsplit

from pyramid_race.text import BadText, quote

# No vowels, so no rude words; and none of 0 O, 1 I, 5 S, 2 Z, B D P T V, which are misread or
# misheard for one another. Eight of these hold 33 bits.
ALPHABET = "FHJKLMQRWXY2346789"
CODE_LENGTH = 8
DEFAULT_PORT = 8765

_LOCAL_DOMAINS = (".localhost", ".local", ".lan", ".home.arpa", ".internal")
_HALF = f"[{ALPHABET}]{{{CODE_LENGTH // 2}}}"
_CODE = re.compile(rf"(?<![a-z0-9]){_HALF}[\W_]{{0,3}}{_HALF}(?![a-z0-9])", re.IGNORECASE)
_AROUND_A_LINK = re.compile(r"""[\s<>("'“”‘’«»*]""")


def new_code(random: Random, length: int = CODE_LENGTH) -> str:
    return "".join(random.choices(ALPHABET, k=length))


def clean_code(text: str) -> str:
    """A code as typed, in any letter case and with spaces or dashes, as the server knows it."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", text)).upper()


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
    """The base URL and code in a link, or in a bare code with its server. Raises BadText.

    Either may stand among other words, as in a pasted message.
    """
    text = unicodedata.normalize("NFKC", invite).strip()
    if link := re.match(r"(.+)/r/([^/?#]+)", text, re.IGNORECASE | re.DOTALL):
        address = _AROUND_A_LINK.split(link[1])[-1]
        if scheme := re.search(r"https?://", address, re.IGNORECASE):
            address = address[scheme.start() :]
        return base_url(address), _leading_code(unquote(link[2]))
    if not (code := _bare_code(text)):
        raise BadText(f"{quote(invite)} is not an invite (http://HOST:PORT/r/CODE)")
    if server is None:
        raise BadText("a bare code needs a server; give the whole link, or name the server too")
    return base_url(server), code


def _leading_code(text: str) -> str:
    """The first words, if they have a code's length; a mistyped code is left to the server."""
    code = ""
    for word in re.split(r"[^a-z0-9]+", text, flags=re.IGNORECASE):
        code += word.upper()
        if len(code) >= CODE_LENGTH:
            break
    return code


def _bare_code(text: str) -> str:
    if found := _CODE.findall(text):
        return clean_code(found[-1])
    _, labelled, rest = text.partition(": ")
    if labelled and len(code := _leading_code(rest)) == CODE_LENGTH:
        return code
    return "" if "/" in text or ":" in text else clean_code(text)


def is_nearby(url: str) -> bool:
    """Whether the host is this computer or on a local network, where no proxy can reach it."""
    host = (urlsplit(url).hostname or "").rstrip(".")
    try:
        return not ip_address(host).is_global
    except ValueError:
        return "." not in host or host.endswith(_LOCAL_DOMAINS)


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
