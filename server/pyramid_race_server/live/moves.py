"""A move, and its answer."""

from msgspec.structs import replace

from pyramid_race.protocol import requests, updates
from pyramid_race.protocol.errors import Code, Denied
from pyramid_race.refusals import IllegalMove
from pyramid_race.text import BadText
from pyramid_race_server.live.listener import Listener, refused_move
from pyramid_race_server.rooms import racing, views
from pyramid_race_server.rooms.room import Room


def answer_move(
    room: Room, listener: Listener, move: requests.Move, now: int, limit: int
) -> updates.Moved | updates.Refused:
    caller, race, card = listener.caller, room.state.race, None
    try:
        racer = racing.move(room, caller.player, move, now, listener.round_trip_ms, limit)
    except IllegalMove as illegal:
        denied, card = Denied(illegal.reason, str(illegal)), illegal.card
    except BadText as error:
        denied = Denied(Code.BAD_MOVE, str(error))
    except Denied as error:
        denied = error
    else:
        assert race
        return views.moved(race, racer, move.seq, move.ref, legal=caller.legal)
    refused = replace(refused_move(move, denied), card=card)
    in_race = race and race.id == move.race and race.dealt and caller.player in race.seats
    if caller.legal and race and in_race:
        board, legal = views.hints(race, race.seats[caller.player])
        return replace(refused, board=board, legal=legal)
    return refused
