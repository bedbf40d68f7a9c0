"""Everyone in the room, and what can be done about them."""

import asyncio
from collections.abc import Callable
from functools import partial

from textual.geometry import Region

from pyramid_race.protocol import answers, requests
from pyramid_race.protocol.updates import Member
from pyramid_race_client.sdk.client import Client
from pyramid_race_client.terminal.app import Terminal
from pyramid_race_client.terminal.drawing import palette
from pyramid_race_client.terminal.drawing.canvas import Canvas, Label
from pyramid_race_client.terminal.drawing.names import name_labels, team_label
from pyramid_race_client.terminal.drawing.rows import Column, Cursor, Row, paint_rows
from pyramid_race_client.terminal.language import Words
from pyramid_race_client.terminal.menu import confirm
from pyramid_race_client.terminal.page import Key, sheet, step_keys
from pyramid_race_client.terminal.pages.online import OnlinePage

PAGE_ROWS = 100
REFRESH_SECONDS = 3

Listed = Member | answers.Row


def describe(words: Words, client: Client, person: Listed) -> Label:
    """A member's roles."""
    if not person.connected:
        return Label(words("status.disconnected"), palette.BAD)
    level = person.level if isinstance(person, Member) else None
    roles = {
        "role.host": person.player == client.view.room.host,
        f"level.{level}": level,
        "role.spectator": person.seat is None,
        "knockout.out": isinstance(person, answers.Row) and person.out,
        "people.muted": person.player in client.welcome.muted,
    }
    return Label(", ".join(words(role) for role, held in roles.items() if held), palette.MUTED)


class PeoplePage(OnlinePage):
    """In a large room, and to find a name, it pages through the server's table.

    `follow` is told the seat and player of a racer whose board the user wants to see.
    """

    def __init__(
        self,
        app: Terminal,
        chosen: int = 0,
        follow: Callable[[int, str], object] | None = None,
    ) -> None:
        super().__init__(app)
        self._cursor = Cursor(chosen)
        self._follow = follow
        self._sought = ""
        self._start = 0
        self._table: answers.Table | None = None

    async def opened(self) -> None:
        while self in self.app.pages:
            if self.client.online and self.app.pages[-1] is self:
                await self._refresh()
            await asyncio.sleep(REFRESH_SECONDS)

    def title(self) -> str:
        return " · ".join(filter(None, (self.words("people.title"), self._sought)))

    def hint(self) -> Label:
        words, table = self.words, self._table
        if table is None:
            return Label(words("watching", count=self.client.view.watchers.count), palette.MUTED)
        if not table.rows:
            return Label(words("people.nobody"), palette.GOLD)
        first, last = self._start + 1, self._start + len(table.rows)
        span = f"{words.number(first)}–{words.number(last)}"
        return Label(words("place", place=span, all=words.number(table.count)), palette.MUTED)

    def keys(self) -> list[Key]:
        words, people = self.words, self._people()
        everyone = len(people) + (self._table.count if self._table else 0)
        keys = [self.back_key(), *step_keys(self._move, everyone, words("key.choose"))]
        keys.append(Key("/", words("people.find"), self.ask_to_find))
        if people:
            keys += self._keys_for(people[min(self._cursor.index, len(people) - 1)])
        if self._may_change_teams():
            keys.append(Key("s", words("people.shuffle"), self._asking(requests.ShuffleTeams())))
        return keys

    def _keys_for(self, person: Listed) -> list[Key]:
        words, client, player = self.words, self.client, person.player
        room, keys = client.view.room, []
        if self._follow and person.seat:
            keys.append(Key("enter", words("key.follow"), partial(self._show, person.seat, player)))
        if self._may_change_teams() and person.team:
            move = requests.SetTeam(player=player, team=person.team % room.options.teams + 1)
            keys.append(Key("t", words("people.next_team"), self._asking(move)))
        if player == self.you:
            return [*keys, Key("n", words("profile.rename"), lambda: ask_to_rename(self))]
        if not _is_automatic(person):
            muted = player in client.welcome.muted
            mute = self._asking(requests.Mute(player=player, on=not muted))
            keys.append(Key("m", words("people.unmute" if muted else "people.mute"), mute))
        if room.host == self.you:
            keys.append(Key("k delete", words("people.kick"), partial(self._kick, person)))
            keys.append(Key("n", words("people.replace"), partial(self._ask_name, person)))
            if person.connected and not (person.bot or person.ghost):
                question = words("people.ask_host", name=person.name)
                hand_over = self._asking(requests.MakeHost(player=player))
                ask = partial(confirm, self.app, question, hand_over)
                keys.append(Key("h", words("people.make_host"), ask))
        return keys

    def paint(self, canvas: Canvas, area: Region) -> None:
        words, people = self.words, self._people()
        rows: list[Row] = []
        names = name_labels(words, people, self.you, excerpt=self._table is not None)
        for person, name in zip(people, names, strict=True):
            place = figure = ""
            if isinstance(person, answers.Row):
                place = str(person.place)
                if person.total is not None:
                    figure = f"{words('column.total')} {person.total}"
                elif person.status:
                    figure = words("cards", count=person.cleared)
            roles = describe(words, self.client, person)
            rows.append((place, name, roles, team_label(words, person.team), figure))
        figures = Column(figures=True)
        columns = (figures, Column(gives=True), Column(), Column(), figures)
        paint_rows(canvas, sheet(area, 90), columns, rows, self._cursor)

    def ask_to_find(self) -> None:
        self.app.ask(self.words("people.ask_find"), self._find)

    async def _find(self, text: str) -> None:
        self._sought = text.strip()[: self.client.welcome.limits.name_length]
        await self._turn_to(0, 0)

    def _people(self) -> list[Listed]:
        """With those who spoke and are not listed, so that anyone heard can be muted."""
        view, table = self.client.view, self._table
        if table and (self._sought or self._start + PAGE_ROWS < table.count):
            return list(table.rows)
        people: dict[str, Listed] = {}
        for person in (*(table.rows if table else view.room.seats), *view.watchers.members):
            people.setdefault(person.player, person)
        for said in view.chat:
            if said.player not in people and view.watchers.count > len(view.watchers.members):
                people[said.player] = Member(
                    player=said.player,
                    name=said.name,
                    tag=said.tag,
                    bot=False,
                    level=None,
                    ghost=False,
                    seat=None,
                    ready=False,
                    connected=True,
                )
        return list(people.values())

    def _move(self, by: int) -> object:
        wanted, table = self._start + self._cursor.index + by, self._table
        start = max(0, min(wanted, table.count - 1)) // PAGE_ROWS * PAGE_ROWS if table else 0
        if start != self._start:
            return self._turn_to(start, wanted)
        self._cursor.move(by, len(self._people()))
        return None

    async def _turn_to(self, start: int, wanted: int) -> None:
        self._table, self._start = await self._fetch(start), start
        self._cursor.index = max(0, min(wanted - start, len(self._people()) - 1))

    async def _fetch(self, start: int) -> answers.Table | None:
        """None where the room's own lists are whole, and nothing is sought."""
        view = self.client.view
        if self._sought or view.room.excerpt or (view.race and view.race.count):
            return await self.client.table(start, PAGE_ROWS, name=self._sought)
        return None

    async def _refresh(self) -> None:
        """The cursor stays with its person, or a key could land on one who just took their row."""
        table = await self._fetch(start := self._start)
        if start != self._start or self not in self.app.pages:
            return
        chosen = self._people()[self._cursor.index :][:1] if self._table else []
        self._table, self._start = table, start if table else 0
        for index, person in enumerate(self._people()):
            if chosen and person.player == chosen[0].player:
                self._cursor.index = index
        self.app.repaint()

    def _asking(self, request: requests.Request) -> Callable[[], object]:
        async def ask() -> None:
            await self.client.request(request)
            await self._refresh()

        return ask

    def _may_change_teams(self) -> bool:
        room = self.client.view.room
        between_races = room.phase in ("lobby", "results")
        return bool(room.options.teams) and room.host == self.you and between_races

    def _show(self, seat: int, player: str) -> object:
        assert self._follow
        self.app.back()
        return self._follow(seat, player)

    def _kick(self, person: Listed) -> object:
        kick = self._asking(requests.Kick(player=person.player))
        if _is_automatic(person):
            return kick()
        confirm(self.app, self.words("people.ask_kick", name=person.name), kick)
        return None

    def _ask_name(self, person: Listed) -> None:
        self.app.ask(
            self.words("people.ask_replace", name=person.name),
            lambda name: self._asking(requests.ReplaceName(player=person.player, name=name))(),
        )


def _is_automatic(person: Listed) -> bool:
    """A ghost, or known to be one of the server's own bots."""
    return person.ghost or (isinstance(person, Member) and person.level is not None)


def ask_to_rename(page: OnlinePage) -> None:
    client = page.client

    async def rename(name: str) -> None:
        await client.request(requests.Rename(name=name))
        if client.in_room and (alias := client.view.you.alias):
            page.app.show_notice(page.words("people.alias", name=alias), palette.GOLD, lasting=True)

    page.app.ask(page.words("profile.ask_name"), rename, client.welcome.player.name)
