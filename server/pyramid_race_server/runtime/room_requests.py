"""Carries out the requests of one room's connections, and answers them."""

from msgspec.structs import replace

from pyramid_race.protocol import answers, requests, updates
from pyramid_race.protocol.errors import Code, Denied
from pyramid_race.protocol.names import clean_chat
from pyramid_race.refusals import IllegalMove
from pyramid_race.text import BadText
from pyramid_race_server.rooms import commands, racing, views
from pyramid_race_server.rooms.room import Room
from pyramid_race_server.runtime.broadcaster import Broadcaster
from pyramid_race_server.runtime.connection import Connection, refusal, refused_move
from pyramid_race_server.runtime.room_journal import RoomJournal
from pyramid_race_server.services import Services

OWN_REQUESTS = (requests.Move, requests.Say)  # every other room request is a command of `rooms`


class RoomRequests:
    def __init__(
        self, room: Room, journal: RoomJournal, broadcaster: Broadcaster, services: Services
    ) -> None:
        self._room = room
        self._journal = journal
        self._broadcaster = broadcaster
        self._services = services

    def move(self, connection: Connection, move: requests.Move, now: int) -> bool:
        """Plays and answers a move. Returns whether the racer's game is over."""
        answer = self._play(connection, move, now)
        if self._room.fresh:
            self._journal.record_move(now)
        self._broadcaster.send(connection, answer)
        if isinstance(answer, updates.Refused):
            self._services.metrics.refusals[answer.code] += 1
            return False
        return answer.status != "racing"

    def carry_out(self, connection: Connection, request: requests.RoomRequest, now: int) -> bool:
        """Any request but a move. Returns False if it was refused; `confirm` answers otherwise."""
        room, player = self._room, connection.identity.player
        try:
            if isinstance(request, requests.Say):
                if not room.state.chat:
                    raise Denied(Code.CHAT_OFF, "chat is off in this room")
                self._broadcaster.say(player, clean_chat(request.text))
            elif isinstance(request, requests.AddBot) and not self._services.bots.has_space(1):
                raise Denied(Code.TOO_MANY_BOTS, "this server cannot run more bots")
            else:
                commands.carry_out(room, player, request, now)
        except Denied as denied:
            self.refuse(connection, request, denied)
            return False
        return True

    def confirm(self, connection: Connection, request: requests.RoomRequest, now: int) -> None:
        if request.ref is not None:
            self._broadcaster.catch_up(connection, now)
            self._broadcaster.send(connection, answers.Ok(ref=request.ref))

    def refuse(self, connection: Connection, request: requests.RoomRequest, denied: Denied) -> None:
        self._services.metrics.refusals[denied.code] += 1
        self._broadcaster.send(connection, refusal(request, denied).message)

    def _play(
        self, connection: Connection, move: requests.Move, now: int
    ) -> updates.Moved | updates.Refused:
        room, identity, limit = self._room, connection.identity, self._services.settings.max_moves
        race, player, card = room.state.race, identity.player, None
        try:
            racer = racing.move(room, player, move, now, connection.round_trip_ms, limit)
        except IllegalMove as illegal:
            denied, card = Denied(illegal.reason, str(illegal)), illegal.card
        except BadText as error:
            denied = Denied(Code.BAD_MOVE, str(error))
        except Denied as error:
            denied = error
        else:
            assert race
            return views.moved(race, racer, move.seq, move.ref, legal=identity.legal)
        refused = replace(refused_move(move, denied), card=card)
        if identity.legal and race and race.id == move.race and race.dealt and player in race.seats:
            board, legal = views.hints(race, race.seats[player])
            return replace(refused, board=board, legal=legal)
        return refused
