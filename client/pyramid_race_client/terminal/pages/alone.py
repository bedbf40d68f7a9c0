"""Races without another person: against bots, and practice."""

from pyramid_race.protocol import requests
from pyramid_race.protocol.answers import Profile
from pyramid_race.protocol.options import Level
from pyramid_race.rules import PRESETS, Preset
from pyramid_race_client.sdk.client import Client
from pyramid_race_client.terminal.app import Terminal

_FIELD: tuple[Level, ...] = ("medium", "easy", "hard")
_FIRST_FIELD: tuple[Level, ...] = ("easy", "easy", "easy")


async def race_bots(app: Terminal) -> None:
    """Seats a field of bots in this lobby, as far as there is room, and starts."""
    client = app.client
    room, is_new = client.view.room, await _has_never_won(client)
    chose = room.chosen_deal or app.chosen.keys() & {"deals", "winnable"}
    if is_new and not chose and room.options.rules == PRESETS["beginner"]:
        await client.configure(deals="easy")
    levels = (_FIRST_FIELD if is_new else _FIELD)[: room.options.players - len(room.seats)]
    for level in levels:
        await client.add_bot(level)
    await client.wait_until(lambda: len(client.view.room.seats) >= len(room.seats) + len(levels))
    await start_unless_begun(client)


async def start_unless_begun(client: Client) -> None:
    """A full lobby of ready racers starts by itself."""
    if client.view.room.phase == "lobby":
        await client.start()


async def queue_with_bots(client: Client, preset: Preset) -> None:
    is_new = await _has_never_won(client)
    await client.request(
        requests.Queue(
            preset=preset,
            bots=True,
            levels=_FIRST_FIELD if is_new else _FIELD,
            deals="easy" if is_new and preset == "beginner" else "no_guess",
            retry=True,
        )
    )


async def practise(client: Client) -> None:
    await client.create(players=1, undo=True, hints=True, retry=True, countdown=0, time_limit=3600)
    await client.start()


async def _has_never_won(client: Client) -> bool:
    return not (await client.query(requests.GetProfile(), Profile)).wins
