"""Everyone in the room, and what can be done about them."""

from textual.geometry import Region

from pyramid_race.protocol import requests
from pyramid_race.protocol.updates import Member
from pyramid_race_client.sdk.client import Client
from pyramid_race_client.terminal.app import Terminal
from pyramid_race_client.terminal.drawing import palette
from pyramid_race_client.terminal.drawing.canvas import Canvas, Label
from pyramid_race_client.terminal.drawing.names import name_labels
from pyramid_race_client.terminal.drawing.rows import Column, Cursor, paint_rows
from pyramid_race_client.terminal.language import Words
from pyramid_race_client.terminal.menu import confirm
from pyramid_race_client.terminal.page import Key, list_keys, sheet
from pyramid_race_client.terminal.pages.online import OnlinePage


def describe(words: Words, client: Client, member: Member) -> Label:
    """A member's roles."""
    if not member.connected:
        return Label(words("status.disconnected"), palette.BAD)
    roles = {
        "role.host": member.player == client.view.room.host,
        f"level.{member.level}": member.level,
        "role.spectator": member.seat is None,
        "people.muted": member.player in client.welcome.muted,
    }
    return Label(", ".join(words(role) for role, held in roles.items() if held), palette.MUTED)


class PeoplePage(OnlinePage):
    def __init__(self, app: Terminal, chosen: int = 0) -> None:
        super().__init__(app)
        self._cursor = Cursor(chosen)

    def title(self) -> str:
        return self.words("people.title")

    def hint(self) -> Label:
        watchers = self.client.view.watchers
        return Label(self.words("watching", count=watchers.count), palette.MUTED)

    def keys(self) -> list[Key]:
        words, client, members = self.words, self.client, self._members()
        keys = [self.back_key(), *list_keys(self._cursor, len(members), words("key.choose"))]
        if not members:
            return keys
        member = members[min(self._cursor.index, len(members) - 1)]
        if member.player == self.you:
            return [*keys, Key("n", words("profile.rename"), lambda: ask_to_rename(self))]
        if not (member.level or member.ghost):
            muted = member.player in client.welcome.muted
            mute = requests.Mute(player=member.player, on=not muted)
            label = words("people.unmute" if muted else "people.mute")
            keys.append(Key("m", label, lambda: client.request(mute)))
        if client.view.room.host == self.you:
            keys.append(Key("k delete", words("people.kick"), lambda: self._kick(member)))
            keys.append(Key("n", words("people.replace"), lambda: self._ask_name(member)))
        return keys

    def paint(self, canvas: Canvas, area: Region) -> None:
        members = self._members()
        rows = [
            (name, describe(self.words, self.client, member))
            for member, name in zip(
                members, name_labels(self.words, members, self.you), strict=True
            )
        ]
        paint_rows(canvas, sheet(area, 90), (Column(gives=True), Column()), rows, self._cursor)

    def _members(self) -> list[Member]:
        """With those who spoke and are not listed, so that anyone heard can be muted."""
        view = self.client.view
        members = {each.player: each for each in (*view.room.seats, *view.watchers.members)}
        for said in view.chat:
            if said.player not in members and view.watchers.count > len(view.watchers.members):
                members[said.player] = Member(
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
        return list(members.values())

    def _kick(self, member: Member) -> object:
        def kick() -> object:
            return self.client.request(requests.Kick(player=member.player))

        if member.level or member.ghost:
            return kick()
        confirm(self.app, self.words("people.ask_kick", name=member.name), kick)
        return None

    def _ask_name(self, member: Member) -> None:
        self.app.ask(
            self.words("people.ask_replace", name=member.name),
            lambda name: self.client.request(requests.ReplaceName(player=member.player, name=name)),
        )


def ask_to_rename(page: OnlinePage) -> None:
    page.app.ask(
        page.words("profile.ask_name"),
        lambda name: page.client.request(requests.Rename(name=name)),
        page.client.welcome.player.name,
    )
