"""Requests about clubs and hosted events, and their answers. Tables are fetched over HTTP."""

from typing import Literal, TypeAlias

from msgspec import Struct

from pyramid_race.protocol.answers import Answer, Player
from pyramid_race.protocol.message import Message
from pyramid_race.protocol.requests import Count, Request, Short

Role: TypeAlias = Literal["owner", "co_host", "guest"]


class KeepClub(Request, frozen=True):
    """Makes a club of the room that you host."""

    name: str


class GetClub(Request, frozen=True):
    club: Short


class ChangeClub(Request, frozen=True):
    """Only for the owner. protocol.md lists the fields that each action reads."""

    club: Short
    action: Literal[
        "rename",
        "add_host",
        "remove_host",
        "new_season",
        "strike",
        "restore",
        "merge",
        "separate",
        "replace_link",
        "delete",
    ]
    name: str = ""
    player: Short = ""
    report: Short = ""
    member: Count = 0
    into: Count = 0


class GetHosted(Request, frozen=True):
    before: Short | None = None


class Club(Answer, frozen=True):
    """Guests get no `code` and no `hosts`, so that a replaced link stays with those it is given."""

    id: str
    name: str
    role: Role
    code: str | None
    hosts: list[Player]  # the owner first


class OwnClub(Struct, frozen=True, kw_only=True):
    id: str
    name: str
    role: Role


class HostedReport(Struct, frozen=True, kw_only=True):
    id: str
    title: str | None
    finished_at: str
    racers: int
    played: int
    rounds: int


class Hosted(Answer, frozen=True):
    """The clubs that you host or have raced in, and the events that you hosted; `more` pages on."""

    clubs: list[OwnClub]
    reports: list[HostedReport]
    more: str | None


ANSWERS: dict[type[Request], tuple[type[Message], ...]] = {
    KeepClub: (Club,),
    GetClub: (Club,),
    ChangeClub: (Club,),
    GetHosted: (Hosted,),
}
