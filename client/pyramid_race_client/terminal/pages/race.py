"""A racer's own table."""

import asyncio
from functools import partial

from textual.geometry import Region

from pyramid_race.cards import DRAW, RANKS, REDEAL, Card, Move
from pyramid_race.game import Game, Status
from pyramid_race.protocol import requests
from pyramid_race.protocol.errors import Code, Denied
from pyramid_race.protocol.updates import Advice
from pyramid_race_client.terminal.app import Terminal
from pyramid_race_client.terminal.drawing import palette
from pyramid_race_client.terminal.drawing.canvas import Canvas, Label, width_of
from pyramid_race_client.terminal.drawing.chat import chat_lines, paint_chat
from pyramid_race_client.terminal.drawing.digits import paint_number
from pyramid_race_client.terminal.drawing.results import best_first, paint_teams
from pyramid_race_client.terminal.drawing.standings import RacerEntry, paint_standings
from pyramid_race_client.terminal.drawing.table import Position, Table, lay_felt
from pyramid_race_client.terminal.menu import confirm
from pyramid_race_client.terminal.move_input import MoveInput, is_dead_end, wanted_rank
from pyramid_race_client.terminal.page import Key, middle
from pyramid_race_client.terminal.pages.room import RoomPage
from pyramid_race_client.terminal.pages.watch import WatchPage
from pyramid_race_client.terminal.phrases import advice_text, card_face, done_text, rank_face

# The number row alone has every rank up to ten.
_RANK_KEYS = {rank: rank.lower() for rank in RANKS} | {"A": "a 1", "T": "t 0"}


class RacePage(RoomPage):
    key_rows = 1
    ticks = True

    def __init__(self, app: Terminal) -> None:
        super().__init__(app)
        self.move_input = MoveInput(self.words, lambda: self.client.game, self._send, app.warn)
        self._dealt = False
        self._advice: tuple[int, Advice | None] | None = None  # and the number of moves before it
        self._judged: tuple[Game, bool] | None = None  # whether that game is at a dead end

    def changed(self) -> None:
        if not self.client.racing:
            return
        if not self._dealt:
            self._dealt = True
            while self.app.pages[-1] is not self:
                self.app.back()
        self.move_input.catch_up()

    def corner(self) -> Label:
        return self.clock()

    def hint(self) -> Label:
        words, picked = self.words, self.move_input.picked
        if paused := self.pause_hint():
            return paused
        if self._outcome():
            return Label("")
        if (coach := self._coach()) and not picked:
            return coach[0]
        if picked:
            wanted = rank_face(wanted_rank(picked))
            key = "race.choice" if len(self.move_input.partners()) > 1 else "race.picked"
            return Label(words(key, card=card_face(picked), rank=wanted), palette.GOLD)
        new = self.client.seat is None or not self.client.game.foundation
        return Label(words("race.how") if new else "", palette.FELT_TEXT)

    def keys(self) -> list[Key]:
        words, move_input, client = self.words, self.move_input, self.client
        if client.seat is None:
            return self.room_keys()
        if not client.racing:
            watch = Key("b", words("key.boards"), lambda: self.app.open(WatchPage(self.app)))
            results = Key("n", words("phase.results"), self._play_out)
            return [*[results] * self._only_bots_left(), watch, *self.room_keys()]
        game, at_end = client.game, self._at_dead_end()
        undo = Key("u backspace", words("move.undo") * game.undo, move_input.undo)
        ways_out = [
            Key("r", words("key.finish"), self._resign)
            if at_end
            else Key("r", words("key.resign"), self._ask_to_resign)
        ]
        if game.retry:
            restart = move_input.restart if at_end else self._ask_to_restart
            ways_out.append(Key("g", words("move.restart"), restart))
        ways_out = [undo, *ways_out]
        has_hints = bool(self.view.race and self.view.race.options.hints)
        playing = [
            Key("a", words("key.pick"), partial(move_input.type_rank, "A"), "A,2…K"),
            *(
                Key(names, "", partial(move_input.type_rank, rank))
                for rank, names in _RANK_KEYS.items()
            ),
            Key(
                "space d",
                words("move.draw" if game.stock else "move.redeal"),
                move_input.draw,
                words("cap.space"),
            ),
            Key("enter", words("key.pair"), move_input.take_pair),
            *[Key("h", words("key.hint"), self._ask_for_hint)] * has_hints,
        ]
        return [
            *(ways_out + playing if at_end else playing + ways_out),
            *(key for key in self.room_keys() if not (has_hints and key.names == "h")),
            Key("w", words("key.waste"), move_input.pick_waste),
            Key("tab left right", words("key.partner"), move_input.next_partner),
            Key("escape", words("key.put_down"), move_input.put_down),
        ]

    def paint(self, canvas: Canvas, area: Region) -> None:
        client, move_input = self.client, self.move_input
        felt, side = lay_felt(canvas, area)
        if client.seat is None:
            table = Table(self.words, Position.before_deal(self.rules()))
        elif client.racing:
            table = Table(
                self.words,
                Position.of(client.game),
                (coach[1] if (coach := self._coach()) else {}) | move_input.marks(),
                move_input.click,
                move_input.draw,
            )
        else:
            table = Table(self.words, Position.of(client.game))
        table.paint(canvas, felt)
        if seconds := self.seconds_to_go():
            paint_number(canvas, felt, seconds)
        if outcome := self._outcome():
            self._paint_outcome(canvas, felt, outcome)
        if side.width > 0:
            self._paint_side(canvas, side)

    def _paint_side(self, canvas: Canvas, side: Region) -> None:
        lines = chat_lines(self.chat[-8:], side.width)
        standings, chat = side.split_horizontal(side.height - min(len(lines), side.height // 4))
        words, view, standings = self.words, self.view, standings.shrink((1, 0, 0, 0))
        y = paint_teams(canvas, words, standings, best_first(view.team_scores), self.own_team)
        for line in self._knockout_lines():
            y = canvas.write_wrapped(standings, y, line.text, line.ink)
        standings = standings.shrink((y - standings.y + (y > standings.y), 0, 0, 0))
        entries = [self._up_to_date(entry) for entry in self.entries()]
        paint_standings(canvas, words, standings, entries, self.client.seat, count=view.racer_count)
        paint_chat(canvas, chat.translate((0, 1)), lines)

    def _knockout_lines(self) -> list[Label]:
        words, view, race, seat = self.words, self.view, self.view.race, self.client.seat
        if not (race and race.advancing):
            return []
        lines = [Label(words("knockout.cut", count=race.advancing), palette.MUTED)]
        still_in = {racer.seat for racer in race.racers if not racer.out}
        if seat is None or seat not in view.progress:
            return lines
        if seat not in still_in:
            return [*lines, Label(words("knockout.for_points"), palette.MUTED)]
        places = view.live_places()
        ahead = sum(place < places[seat] for other, place in places.items() if other in still_in)
        above = (view.progress[seat].place_in or ahead + 1) <= race.advancing
        if not view.progress[seat].score:  # all are level at the start, which says nothing
            return lines
        key, ink = ("above", palette.GOOD) if above else ("below", palette.BAD)
        return [*lines, Label(words(f"knockout.{key}"), ink)]

    def _coach(self) -> tuple[Label, dict[Card, str]] | None:
        """What the coach says of this position, and the cards to mark."""
        client, words = self.client, self.words
        if not client.racing:
            return None
        if self._advice and self._advice[0] == client.game.moves:
            advice = self._advice[1]
            to_leave = advice and advice.move in (DRAW, REDEAL)
            paper = palette.FAULTY_CARD if to_leave else palette.PARTNER_CARD
            marks = dict.fromkeys(advice.cards if advice else (), paper)
            return Label(advice_text(words, advice), palette.GOLD), marks
        if warning := client.warning:
            text = advice_text(words, warning) + f" {words('race.undo')}" * client.game.undo
            return Label(text, palette.BAD), dict.fromkeys(warning.cards, palette.FAULTY_CARD)
        return None

    async def _ask_for_hint(self) -> None:
        self.move_input.put_down()
        moves = self.client.game.moves
        self._advice = moves, await self.client.hint()

    def _at_dead_end(self) -> bool:
        game = self.client.game
        if self._judged is None or self._judged[0] is not game:
            self._judged = game, is_dead_end(game)
        return self._judged[1]

    def _only_bots_left(self) -> bool:
        """Whether nobody else still races but the server's bots, and ghosts."""
        view = self.view
        if view.race is None or view.race.count:
            return False
        automatic = {member.player for member in view.room.seats if member.level or member.ghost}
        others = [
            racer.player
            for racer, line in view.live_standings()
            if line.status == "racing" and racer.player != self.you
        ]
        return bool(others) and automatic.issuperset(others)

    def _up_to_date(self, entry: RacerEntry) -> RacerEntry:
        """The server's word on your own progress comes a moment after your move."""
        if entry.seat != self.client.seat:
            return entry
        game = self.client.game
        return entry._replace(cleared=game.cleared, position=partial(Position, gone=game.gone))

    def _outcome(self) -> str | None:
        """A win and a dead end are seen here, without waiting for the server."""
        client = self.client
        if client.seat is None:
            return None
        line = self.view.progress.get(client.seat)
        if line and line.status != "racing":
            return line.status
        if client.game.status is not Status.PLAYING:
            return client.game.status
        return "dead_end" if self._at_dead_end() else None

    def _paint_outcome(self, canvas: Canvas, felt: Region, outcome: str) -> None:
        words, game = self.words, self.client.game
        headline = done_text(words, outcome)
        if self.client.racing and outcome != "won":
            offers = {"race.undo": game.undo, "race.restart": game.retry, "race.finish": True}
            advice = " ".join(words(key) for key, offered in offers.items() if offered)
        else:
            advice = words("race.skip_bots" if self._only_bots_left() else "race.others_go_on")
        if outcome == "won":
            box = middle(felt, max(width_of(headline), width_of(advice)) + 6, 5)
            canvas.fill(box, palette.PAGE)
            canvas.frame(box, palette.GOLD)
            canvas.write_centred(box, box.y + 1, f"★ {headline} ★", palette.ACCENT)
            canvas.write_centred(box, box.y + 3, advice)
        else:  # along the bottom, to keep the cards in sight
            band = Region(felt.x, felt.bottom - 1, felt.width, 2)
            canvas.fill(band, palette.ALARM)
            canvas.write_centred(band, band.y, headline, palette.STRONG)
            canvas.write_centred(band, band.y + 1, advice)

    def _send(self, move: Move) -> None:
        assert self.view.race
        self.client.play(move).add_done_callback(partial(self._answered, self.view.race.id, move))

    def _answered(self, race: str, move: Move, answer: asyncio.Future[bool]) -> None:
        if answer.cancelled():
            return
        if isinstance(error := answer.exception(), Denied):
            self.app.warn(self.words.error(error.code))
        elif error is None and not answer.result():
            self.app.late_moves.setdefault(race, []).append(move)
            self.app.repaint()

    def _ask_to_restart(self) -> None:
        confirm(self.app, self.words("race.ask_restart"), self.move_input.restart)

    def _ask_to_resign(self) -> None:
        confirm(self.app, self.words("race.ask_resign"), self._resign)

    async def _resign(self) -> None:
        alone = self._only_bots_left() and not self.app.has_company
        await self.client.resign()
        if alone:
            await self._play_out()

    async def _play_out(self) -> None:
        assert self.view.race
        try:
            await self.client.request(requests.Stop(race=self.view.race.id, play_out=True))
        except Denied as denied:
            if denied.code != Code.WRONG_PHASE:  # the last bot has just finished by itself
                raise
