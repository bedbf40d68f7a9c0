"""The random cookie by which a browser is known again after its local storage was cleared."""

import re
import secrets
from hashlib import sha256
from urllib.parse import urlsplit

_MAX_AGE_SECONDS = 400 * 24 * 3600  # the most that browsers allow
_VALUE_BYTES = 32
_VALUE = "[0-9a-f]{64}"


def renew_cookie(origin: str, base_url: str, cookie_headers: list[str]) -> tuple[str, str]:
    """Returns the browser's value, or else a new one, and the Set-Cookie header that keeps it."""
    secure = origin.startswith("https://")
    # Browsers share cookies between a host's ports and paths, so the name tells servers apart.
    server = sha256(f"{origin}{urlsplit(base_url).path}".encode(errors="replace")).hexdigest()[:8]
    # With the prefix, a site on a sibling domain cannot plant a value that it knows.
    name = f"{'__Host-' if secure else ''}pyramid_race_{server}"
    found = re.search(rf"(?:^|;)\s*{name}=({_VALUE})\s*(?:;|$)", ";".join(cookie_headers))
    value = found[1] if found else secrets.token_hex(_VALUE_BYTES)
    attributes = f"Max-Age={_MAX_AGE_SECONDS}; Path=/; HttpOnly; SameSite=Strict"
    return value, f"{name}={value}; {attributes}{'; Secure' if secure else ''}"
