"""What a link is called, so that a chat app can show it and an invite can name its event."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from html import escape

from pyramid_race.protocol.errors import Code, Denied
from pyramid_race.protocol.invites import CODE_LENGTH, clean_code
from pyramid_race.record import Record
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
        found = None
        with suppress(Denied, TimeoutError):
            async with asyncio.timeout(LOOKUP_SECONDS):
                if kind == "r":
                    found = await self._invite(clean_code(key), address, words)
                elif kind and key.isascii() and key.isalnum():
                    found = await self._stored(kind, key, address, words)
        return found or Preview(SITE_NAME, words["link.home"])

    async def _invite(self, code: str, address: str, words: Mapping[str, str]) -> Preview | None:
        if len(code) != CODE_LENGTH or not (code.isascii() and code.isalnum()):
            return None
        guesses, now = self._services.limits.guesses, self._services.clock.now_ms
        guesses.check(address, now(), _pages_of(address))
        try:
            card = await self._router.describe(code)
        except Denied as denied:
            if denied.code == Code.NO_SUCH_ROOM:
                guesses.count(address, now(), _pages_of(address))
            raise
        guesses.check(address, now(), _pages_of(address))  # many may have been asked at once
        title, host = card.title or "", card.host_name
        return Preview(
            title or words["link.invite"],
            words["link.invite.from"].format(name=host) if host else words["link.home"],
            {"invite-title": title, "invite-host": host},
        )

    async def _stored(
        self, kind: str, key: str, address: str, words: Mapping[str, str]
    ) -> Preview | None:
        """A replay, a report or a club."""
        services = self._services
        services.limits.downloads.take(address, services.clock.now_ms(), _pages_of(address))
        title: str | None
        if kind == "races":
            title = words["link.races"].format(names=_leaders(await queries.record(services, key)))
        elif (title := await reports.title(services, kind, key)) is None:
            return None
        return Preview(title or words[f"link.{kind}"], words[f"link.{kind}.about"])


def _leaders(record: Record) -> str:
    names = {racer.seat: racer.name for racer in record.racers}
    ranked = [name for standing in record.standings if (name := names[standing.seat])]
    return ", ".join(ranked[:_NAMES_SHOWN] + ["…"] * (len(ranked) > _NAMES_SHOWN)) or SITE_NAME


def _pages_of(address: str) -> str:
    """Any site can make a browser load pages, so together they get only one player's share."""
    return f"pages of {address}"
