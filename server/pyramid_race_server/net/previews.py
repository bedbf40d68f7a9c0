"""What a link is called, so that a chat app can show it and an invite can name its event."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from html import escape

from pyramid_race.protocol.errors import Code, Denied
from pyramid_race.protocol.invites import CODE_LENGTH, clean_code
from pyramid_race_server.net import reports
from pyramid_race_server.runtime.router import RoomRouter
from pyramid_race_server.services import Services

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
        if kind == "races":
            title = await self._replay_title(key, words)
        else:
            title = await reports.title(services, kind, key)
        if title is None:
            return None
        return Preview(title or words[f"link.{kind}"], words[f"link.{kind}.about"])

    async def _replay_title(self, race: str, words: Mapping[str, str]) -> str | None:
        store, now = self._services.store, self._services.clock.wall()
        if (leaders := await store.call(store.races.leaders, race, now, _NAMES_SHOWN + 1)) is None:
            return None
        names = leaders[:_NAMES_SHOWN] + ["…"] * (len(leaders) > _NAMES_SHOWN)
        return words["link.races"].format(names=", ".join(names) or SITE_NAME)


def _pages_of(address: str) -> str:
    """Any site can make a browser load pages, so together they get only one player's share."""
    return f"pages of {address}"
