"""A racer's own table."""

import asyncio
from functools import partial

from textual.geometry import Region

from pyramid_race.cards import RANKS, Move
from pyramid_race.game import Status
from pyramid_race.protocol.errors import Denied
from pyramid_race_client.terminal.app import Terminal
from pyramid_race_client.terminal.drawing import palette
from pyramid_race_client.terminal.drawing.canvas import Canvas, Label, width_of
from pyramid_race_client.terminal.drawing.chat import chat_lines, paint_chat
from pyramid_race_client.terminal.drawing.digits import paint_number
from pyramid_race_client.terminal.drawing.standings import RacerEntry, paint_standings
from pyramid_race_client.terminal.drawing.table import Position, Table, lay_felt
from pyramid_race_client.terminal.menu import confirm
from pyramid_race_client.terminal.move_input import MoveInput, wanted_rank
from pyramid_race_client.terminal.page import Key, middle
from pyramid_race_client.terminal.pages.chat import put_chat_aside
from pyramid_race_client.terminal.pages.room import RoomPage
from pyramid_race_client.terminal.pages.watch import WatchPage
from pyramid_race_client.terminal.phrases import card_face, rank_face

# The number row alone has every rank up to ten.
_RANK_KEYS = {rank: rank.lower() for rank in RANKS} | {"A": "a 1", "T": "t 0"}


class RacePage(RoomPage):
    key_rows = 1
    ticks = True

    def __init__(self, app: Terminal) -> None:
        super().__init__(app)
        self.move_input = MoveInput(self.words, lambda: self.client.game, self._send, app.warn)
        self._dealt = False

    def opened(self) -> None:
        put_chat_aside(self.app)

    def changed(self) -> None:
        if not self.client.racing:
            return
        if not self._dealt:
            self._dealt = True
            put_chat_aside(self.app)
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
            return [watch, *self.room_keys()]
        game = client.game
        return [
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
            Key("u backspace", words("move.undo") * game.undo, move_input.undo),
            Key("r", words("key.resign"), self._ask_to_resign),
            *self.room_keys(),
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
                move_input.marks(),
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
        entries = [self._up_to_date(entry) for entry in self.entries()]
        paint_standings(
            canvas, self.words, standings.shrink((1, 0, 0, 0)), entries, self.client.seat
        )
        paint_chat(canvas, chat.translate((0, 1)), lines)

    def _up_to_date(self, entry: RacerEntry) -> RacerEntry:
        """The server's word on your own progress comes a moment after your move."""
        if entry.seat != self.client.seat:
            return entry
        game = self.client.game
        return entry._replace(cleared=game.cleared, position=Position(gone=game.gone))

    def _outcome(self) -> str | None:
        """Won and stuck are seen here, without waiting for the server."""
        client = self.client
        if client.seat is None:
            return None
        if client.game.status is not Status.PLAYING:
            return client.game.status
        line = self.view.progress.get(client.seat)
        return line.status if line and line.status != "racing" else None

    def _paint_outcome(self, canvas: Canvas, felt: Region, outcome: str) -> None:
        words, game = self.words, self.client.game
        headline = words(f"done.{outcome}")
        can_undo = outcome == "stuck" and game.undo and self.client.racing
        advice = words("race.undo_or_resign" if can_undo else "race.others_go_on")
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
        self.client.play(move).add_done_callback(self._answered)

    def _answered(self, answer: asyncio.Future[bool]) -> None:
        if not answer.cancelled() and isinstance(error := answer.exception(), Denied):
            self.app.warn(self.words.error(error.code))

    def _ask_to_resign(self) -> None:
        confirm(self.app, self.words("race.ask_resign"), self.client.resign)
