"""Carries out the requests of one room's connections, and answers them."""

from msgspec.structs import replace

from pyramid_race import coach
from pyramid_race.protocol import answers, requests, updates
from pyramid_race.protocol.errors import Code, Denied
from pyramid_race.protocol.names import clean_chat
from pyramid_race.refusals import IllegalMove
from pyramid_race.text import BadText
from pyramid_race_server.rooms import commands, racing, table, views
from pyramid_race_server.rooms.room import Room
from pyramid_race_server.runtime.broadcaster import Broadcaster
from pyramid_race_server.runtime.connection import Connection, refusal, refused_move
from pyramid_race_server.runtime.room_costs import RoomCosts
from pyramid_race_server.runtime.room_journal import RoomJournal
from pyramid_race_server.services import Services

OPEN_TO_SCREENS = (requests.GetTable, requests.Follow)
# Every other room request is a command of `rooms`.
OWN_REQUESTS = (requests.Move, requests.Say, requests.GetHint, *OPEN_TO_SCREENS)


class RoomRequests:
    __slots__ = ("_broadcaster", "_journal", "_room", "_services", "costs")

    def __init__(
        self, room: Room, journal: RoomJournal, broadcaster: Broadcaster, services: Services
    ) -> None:
        self.costs = RoomCosts(room, broadcaster, services)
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
        """Any request but a move. Returns True if it is yet to be answered, by `confirm`."""
        room, identity = self._room, connection.identity
        try:
            self.costs.take(identity, request, now)
            match request:
                case requests.GetTable():
                    page = table.page(room, self._broadcaster.lists, request)
                    self._broadcaster.send(connection, page)
                    return False
                case requests.GetHint():
                    self._broadcaster.send(connection, self._hint(identity.player, request))
                    return False
                case requests.Follow():
                    self._broadcaster.follow(connection, request.player)
                case requests.Say():
                    if not room.state.chat:
                        raise Denied(Code.CHAT_OFF, "chat is off in this room")
                    self._broadcaster.say(identity.player, clean_chat(request.text))
                case _:
                    commands.carry_out(room, identity.player, request, now)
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

    def _hint(self, player: str, request: requests.GetHint) -> answers.Hint:
        race = racing.current_race(self._room, request.race)
        if not race.options.hints:
            raise Denied(Code.HINTS_OFF, "hints are off in this room")
        if not race.dealt or not self._room.state.is_racing(player):
            raise Denied(Code.NOT_RACING, "you are not racing")
        game = race.runs[race.seats[player].seat].game
        return answers.Hint(race.id, game.moves, coach.hint(game), ref=request.ref)

    def _play(
        self, connection: Connection, move: requests.Move, now: int
    ) -> updates.Moved | updates.Refused:
        room, identity, limit = self._room, connection.identity, self._services.settings.max_moves
        race, player, card = room.state.race, identity.player, None
        try:
            before = None
            if race and race.options.hints and player in race.seats:
                before = race.runs[race.seats[player].seat].game
            racer = racing.move(room, player, move, now, connection.round_trip_ms, limit)
        except IllegalMove as illegal:
            denied, card = Denied(illegal.reason, str(illegal)), illegal.card
        except BadText as error:
            denied = Denied(Code.BAD_MOVE, str(error))
        except Denied as error:
            denied = error
        else:
            assert race
            if race.options.retry and not identity.restart:
                racing.end_if_stuck(room, player, now)
            moved = views.moved(race, racer, move.seq, move.ref, legal=identity.legal)
            if before and room.fresh:
                return replace(moved, warning=coach.warning(before, racer.log[-1].move))
            return moved
        refused = replace(refused_move(move, denied), card=card)
        if identity.legal and race and race.id == move.race and race.dealt and player in race.seats:
            board, legal = views.hints(race, race.seats[player])
            return replace(refused, board=board, legal=legal)
        return refused
