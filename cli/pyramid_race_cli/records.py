"""Getting a race's record from a file, standard input or a server."""

import argparse
import re
import threading
from concurrent.futures import Future
from urllib.parse import urlsplit, urlunsplit

from pyramid_race.protocol.invites import is_nearby
from pyramid_race.record import Record
from pyramid_race.text import BadText
from pyramid_race.verify import MAX_RECORD_BYTES, read_record
from pyramid_race_cli.failures import Failure, Unusable
from pyramid_race_cli.files import read_file

FETCH_SECONDS = 20

_REFUSALS = {
    403: "it is closed; a try at the daily deal opens once the day and its last try are over",
    404: "no finished race has that address",
}


def add_record(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "record",
        metavar="FILE|URL",
        help="a record's file (- reads standard input), its address, or its replay's address",
    )


def load_record(source: str) -> Record:
    """Raises Unusable for what is no record, and Failure if a server does not give it."""
    if not re.match(r"\s*https?://", source, re.IGNORECASE):
        return read_file(source, read_record, MAX_RECORD_BYTES)
    url, label = _record_url(source.strip())
    # A socket's timeout starts again with every byte, so the deadline is kept from outside.
    fetched: Future[bytes] = Future()
    threading.Thread(target=_fetch_into, args=(fetched, url), daemon=True).start()
    try:
        return read_record(fetched.result(FETCH_SECONDS))
    except TimeoutError:
        raise Failure(f"cannot get {label}: no answer within {FETCH_SECONDS} seconds") from None
    except Failure as error:
        raise Failure(f"cannot get {label}: {error}") from None
    except BadText as error:
        raise Unusable(f"{label}: {error}") from None


def _record_url(address: str) -> tuple[str, str]:
    """What to fetch, and what to call it: a query may hold a secret."""
    try:
        parts = urlsplit(address)
        usable = parts.hostname and parts.port != 0 and parts.username is None
    except ValueError:
        usable = False
    if not usable:
        raise Unusable("a record's address looks like http://HOST:PORT/races/ID.json")
    if re.search(r"/r/[^/.]+/?$", parts.path):
        raise Unusable("that is a room's invite; give the link of a finished race, …/races/ID")
    if page := re.fullmatch(r"(.*/races/[^/.]+)/?", parts.path):
        parts = parts._replace(path=f"{page[1]}.json", query="")
    return urlunsplit(parts), urlunsplit(parts._replace(query="", fragment=""))


def _proxies_for(url: str) -> dict[str, str]:
    from urllib.request import getproxies, proxy_bypass

    parts = urlsplit(url)
    proxies = {} if is_nearby(url) or proxy_bypass(parts.netloc) else getproxies()
    if proxies.get(parts.scheme, "").lower().startswith("socks"):
        raise Failure("a SOCKS proxy cannot be used for this; save the record, and name its file")
    return proxies


def _fetch_into(fetched: "Future[bytes]", url: str) -> None:
    from http.client import HTTPException
    from urllib.error import HTTPError
    from urllib.request import ProxyHandler, Request, build_opener

    try:
        opener = build_opener(ProxyHandler(_proxies_for(url)))
        with opener.open(Request(url, headers={"User-Agent": "pyramid-race"})) as response:
            fetched.set_result(response.read(MAX_RECORD_BYTES + 1))
    except Failure as failure:
        fetched.set_exception(failure)
    except HTTPError as error:
        error.close()
        fetched.set_exception(Failure(_REFUSALS.get(error.code, f"HTTP status {error.code}")))
    except (OSError, HTTPException, ValueError) as error:
        cause = getattr(error, "reason", error)
        fetched.set_exception(Failure(getattr(cause, "strerror", None) or str(cause)[:200]))
