"""The random cookie by which a browser is known again after its local storage was cleared."""

import re
import secrets
from hashlib import sha256
from itertools import zip_longest
from urllib.parse import urlsplit

_MAX_AGE_SECONDS = 400 * 24 * 3600  # the most that browsers allow
_SECRET_BYTES = 16
_SECRETS_KEPT = 12  # a handshake may break off before its secret is tied to the player
_SECRET = "[0-9a-f]{32}"
_VALUE = rf"({_SECRET}(?:\.{_SECRET})*)"


def renew_cookie(origin: str, base_url: str, cookie_headers: list[str]) -> tuple[str, str]:
    """Returns the cookie's next value, and the Set-Cookie header for it.

    The value is a new secret and then the browser's earlier ones, joined by dots. Only the new one
    is ever tied to a player, so a value that someone once read or planted opens no later player.
    """
    secure = origin.startswith("https://")
    # Browsers share cookies between a host's ports and paths, so the name tells servers apart.
    server = sha256(f"{origin}{urlsplit(base_url).path}".encode(errors="replace")).hexdigest()[:8]
    # With the prefix, a site on a sibling domain cannot plant a value that it knows.
    name = f"{'__Host-' if secure else ''}pyramid_race_{server}"
    pattern = rf"(?:^|;)\s*{name}={_VALUE}\s*(?:;|$)"
    earlier = found[1].split(".") if (found := re.search(pattern, ";".join(cookie_headers))) else []
    value = ".".join([secrets.token_hex(_SECRET_BYTES), *earlier][:_SECRETS_KEPT])
    attributes = f"Max-Age={_MAX_AGE_SECONDS}; Path=/; HttpOnly; SameSite=Strict"
    return value, f"{name}={value}; {attributes}{'; Secure' if secure else ''}"


def secrets_in(cookie_headers: list[str]) -> list[str]:
    """The newest secrets of any server's cookie. Good enough to charge by, but not to sign in."""
    values = re.findall(rf"pyramid_race_\w{{8}}={_VALUE}", ";".join(cookie_headers))
    by_age = zip_longest(*(value.split(".") for value in values))
    return [secret for same_age in by_age for secret in same_age if secret][:_SECRETS_KEPT]
