from collections import Counter

from pyramid_race.protocol import requests
from pyramid_race.protocol.codec import REQUESTS
from pyramid_race_server.rooms import commands, host_commands
from pyramid_race_server.runtime.room_requests import OWN_REQUESTS
from pyramid_race_server.sessions.handlers import HANDLERS

FOR_ROOMS = {kind for kind in REQUESTS.values() if issubclass(kind, requests.RoomRequest)}


def test_every_room_request_has_exactly_one_command():
    handled = Counter([*OWN_REQUESTS, *commands.COMMANDS, *host_commands.COMMANDS])
    assert handled == Counter(FOR_ROOMS)


def test_every_other_request_has_a_handler():
    assert set(HANDLERS) == set(REQUESTS.values()) - FOR_ROOMS
