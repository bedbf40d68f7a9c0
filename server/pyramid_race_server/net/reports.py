"""Reports and club tables over HTTP. `kind` is "reports" or "clubs", as in the path."""

from collections.abc import Callable
from functools import partial

import msgspec

from pyramid_race.protocol.errors import Code, Denied
from pyramid_race_server.net.spreadsheets import report_csv, season_csv
from pyramid_race_server.net.static import File
from pyramid_race_server.services import Services


def download(services: Services, kind: str, key: str, suffix: str, query: dict[str, str]) -> File:
    """`suffix` is "json" or "csv". It blocks, and raises Denied."""
    store = services.store
    table: msgspec.Struct
    as_csv: Callable[[str], bytes]
    if kind == "clubs":
        table = season = store.clubs.table(key, _season(query))
        name, as_csv = f"{season.name} {season.season}", partial(season_csv, season)
    elif report := store.reports.get(key):
        name = f"{report.title or 'Pyramid Race'} {report.finished_at[:10]}"
        table, as_csv = report, partial(report_csv, report)
    else:
        raise Denied(Code.NO_SUCH_RACE, "there is no such report")
    if suffix == "json":
        return File(msgspec.json.encode(table), "application/json")
    body = as_csv(";" if query.get("separator") == "semicolon" else ",")
    return File(body, "text/csv; charset=utf-8", save_as=f"{name}.csv")


async def title(services: Services, kind: str, key: str) -> str | None:
    """What a link to the page is called in a chat app, or None if there is no such page."""
    store = services.store
    return await store.call(store.clubs.name if kind == "clubs" else store.reports.title, key)


def _season(query: dict[str, str]) -> int | None:
    if (text := query.get("season")) is None:
        return None
    if not text.isdecimal() or len(text) > 6:
        raise Denied(Code.NO_SUCH_CLUB, "a season is a number from 1")
    return int(text)
