"""Lists that are read a page at a time, newest first. Their rows begin with a time and an id."""

import math

from pyramid_race.protocol.errors import Code, Denied
from pyramid_race_server.store.database import Row

PAGE = 20


def next_bookmark(rows: list[Row]) -> str | None:
    """`rows` holds one more than a page, if there is a next one."""
    return "{!r}/{}".format(*rows[PAGE - 1][:2]) if len(rows) > PAGE else None


def read_bookmark(text: str | None) -> tuple[float, str]:
    """The time and id below which a page begins. Raises Denied."""
    if text is None:
        return math.inf, ""
    finished, _, id = text.partition("/")
    try:
        if id and math.isfinite(float(finished)):
            return float(finished), id
    except ValueError:
        pass
    raise Denied(Code.INVALID, "`before` must be the `more` of an earlier profile or list")
