"""What a link is called, so that a chat app can show it and an invite can name its event."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from html import escape

from pyramid_race.protocol.errors import Denied
from pyramid_race.protocol.invites import clean_code
from pyramid_race_server.net import reports
from pyramid_race_server.runtime.router import RoomRouter
from pyramid_race_server.services import Services
from pyramid_race_server.sessions.handlers import queries

SITE_NAME = "Pyramid Race"
PICTURE = "preview.png"
PICTURE_SIZE = (1200, 630)
LOOKUP_SECONDS = 1  # the page is worth more than its title
_NAMES_SHOWN = 3


@dataclass(frozen=True)
class Preview:
    """`facts` become meta tags for the page's own script."""

    title: str
    description: str
    facts: dict[str, str] = field(default_factory=dict)

    def as_html(self, picture_url: str) -> str:
        open_graph = {
            "type": "website",
            "site_name": SITE_NAME,
            "title": self.title,
            "description": self.description,
            "image": picture_url,
            "image:width": str(PICTURE_SIZE[0]),
            "image:height": str(PICTURE_SIZE[1]),
        }
        named = {"description": self.description, "twitter:card": "summary_large_image"}
        tags = [(f'property="og:{key}"', text) for key, text in open_graph.items()]
        tags += [(f'name="{key}"', text) for key, text in (named | self.facts).items() if text]
        metas = "".join(f'<meta {key} content="{escape(text)}">' for key, text in tags)
        return f"<title>{escape(self.title)}</title>{metas}"


class Previews:
    def __init__(self, services: Services, router: RoomRouter) -> None:
        self._services = services
        self._router = router

    async def of(self, kind: str, key: str, address: str, words: Mapping[str, str]) -> Preview:
        """`kind` and `key` are the parts of the path. What cannot be told gets the site's own."""
        with suppress(Denied, TimeoutError):
            async with asyncio.timeout(LOOKUP_SECONDS):
                if kind == "r":
                    return await self._invite(clean_code(key), address, words)
                if kind == "races":
                    return await self._replay(key, address, words)
                if kind:
                    return await self._table(kind, key, address, words)
        return Preview(SITE_NAME, words["link.home"])

    async def _invite(self, code: str, address: str, words: Mapping[str, str]) -> Preview:
        return Preview(words["link.invite"], words["link.home"])

    async def _replay(self, race: str, address: str, words: Mapping[str, str]) -> Preview:
        record = await queries.record(self._services, race, address)
        names = {racer.seat: racer.name for racer in record.racers}
        ranked = [name for standing in record.standings if (name := names[standing.seat])]
        shown = ", ".join(ranked[:_NAMES_SHOWN] + ["…"] * (len(ranked) > _NAMES_SHOWN))
        title = words["link.races"].format(names=shown or SITE_NAME)
        return Preview(title, words["link.races.about"])

    async def _table(self, kind: str, key: str, address: str, words: Mapping[str, str]) -> Preview:
        self._services.limits.downloads.take(address, self._services.clock.now_ms())
        title = await reports.title(self._services, kind, key) if key.isalnum() else None
        if title is None:
            return Preview(SITE_NAME, words["link.home"])
        return Preview(title or words[f"link.{kind}"], words[f"link.{kind}.about"])
