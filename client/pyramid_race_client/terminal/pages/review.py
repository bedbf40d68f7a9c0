"""A look back at one racer's game, with lines of play to step through."""

from functools import partial
from itertools import accumulate

from textual.geometry import Region

from pyramid_race.cards import Move
from pyramid_race.game import Game
from pyramid_race.protocol import requests
from pyramid_race.protocol.answers import Review
from pyramid_race.protocol.errors import Denied
from pyramid_race.rules import Rules
from pyramid_race_client.sdk.client import Client
from pyramid_race_client.terminal.drawing import palette
from pyramid_race_client.terminal.drawing.canvas import Canvas, Label
from pyramid_race_client.terminal.drawing.table import Position, Table, lay_felt
from pyramid_race_client.terminal.language import Words
from pyramid_race_client.terminal.page import Key, Page, PageHost
from pyramid_race_client.terminal.phrases import advice_text, move_text


def reason_text(words: Words, review: Review) -> str:
    """In one sentence: why the game was lost, or else how it stood."""
    if mistake := review.mistake:
        reason = advice_text(words, mistake.advice)
        return words("review.mistake", number=mistake.number, reason=reason)
    if point := review.turning_point:
        return words("review.lost", number=point.number, move=move_text(words, point.move))
    if review.winnable is None:
        return words("review.undecided")
    return words(f"review.{review.outcome}", count=len(review.moves))


class ReviewPage(Page):
    key_rows = 1

    def __init__(self, host: PageHost, client: Client, race: str, seat: int, name: str) -> None:
        super().__init__(host)
        self._client = client
        self._request = requests.GetReview(race=race, seat=seat)
        self._name = name
        self._review: Review | None = None
        self._waiting = self.words("review.working")
        self._lines: dict[str, list[Move]] = {}
        self._line = "played"
        self._games: list[Game] = []
        self._played = 0

    async def opened(self) -> None:
        try:
            self._review = review = await self._client.query(self._request, Review)
        except Denied as denied:
            self._waiting = self.words.error(denied.code)
            return
        self._lines = {"played": review.moves}
        if review.line:
            self._lines["best"] = review.line
        if rescue := review.turning_point.line if review.turning_point else review.finish:
            self._lines["rescue"] = review.moves[: self._fork(review)] + rescue
        self._show("played")

    def title(self) -> str:
        return f"{self.words('review.title')} · {self._name}"

    def rules(self) -> Rules | None:
        return self._review.rules if self._review else None

    def hint(self) -> Label:
        if not self._review:
            return Label("")
        moves = self._lines[self._line]
        text = self.words("review.step", number=self._played, count=len(moves))
        if move := self._next_move():
            text += f" · {self.words('review.next', move=move_text(self.words, move))}"
        return Label(text, palette.BAD if self._at_mistake() else palette.GOLD)

    def keys(self) -> list[Key]:
        if not self._review:
            return [self.back_key()]
        lines = list(self._lines)
        following = lines[(lines.index(self._line) + 1) % len(lines)]
        everything = len(self._games)
        return [
            Key("right down space", self.words("key.step"), partial(self._step, 1), "←→"),
            Key("left up", "", partial(self._step, -1)),
            Key("tab", self.words("key.line"), partial(self._show, following)),
            Key("home", self.words("key.to_start"), partial(self._step, -everything)),
            Key("end", self.words("key.to_end"), partial(self._step, everything)),
            *(Key(str(n), "", partial(self._show, line)) for n, line in enumerate(lines, 1)),
            self.back_key(),
        ]

    def paint(self, canvas: Canvas, area: Region) -> None:
        felt, side = lay_felt(canvas, area)
        if not self._review:
            canvas.write_centred(felt, felt.y + felt.height // 2, self._waiting, palette.FELT_TEXT)
            return
        colour = palette.FAULTY_CARD if self._at_mistake() else palette.PICKED_CARD
        marks = dict.fromkeys((self._next_move() or "").split("+"), colour)
        if self._at_mistake() and (mistake := self._review.mistake):
            marks = dict.fromkeys(mistake.advice.cards, palette.PARTNER_CARD) | marks
        Table(self.words, Position.of(self._games[self._played]), marks).paint(canvas, felt)
        y = side.y + 1
        for number, line in enumerate(self._lines, 1):
            row = Region(side.x - 1, y, side.width + 2, 1)
            if line == self._line:
                canvas.fill(row, palette.CHOSEN)
            canvas.write(side.x, y, str(number), palette.ACCENT)
            canvas.write(side.x + 2, y, self.words(f"review.line.{line}"), width=side.width - 1)
            canvas.on_click(row, partial(self._show, line))
            y += 1
        for finding in self._findings(self._review):
            y = canvas.write_wrapped(side, y + 1, finding.text, finding.ink)

    def _findings(self, review: Review) -> list[Label]:
        words, mistake, point = self.words, review.mistake, review.turning_point
        ink = palette.BAD if mistake or point else palette.TEXT
        findings = [Label(reason_text(words, review), ink)]
        if mistake and (self._line == "played" or point is None):
            if mistake.better:
                safe = words("review.safe", move=move_text(words, mistake.better))
                findings.append(Label(safe, palette.GOOD))
        elif point:
            lost = words("review.lost", number=point.number, move=move_text(words, point.move))
            instead = words("review.instead", move=move_text(words, point.line[0]))
            findings = [Label(lost, palette.BAD), Label(instead, palette.GOOD)]
        if review.par:
            par = "review.par" if review.par_proven else "review.par_unproven"
            findings.append(Label(words(par, count=review.par), palette.MUTED))
        return findings

    def _show(self, line: str) -> None:
        """Opens a line where it gets interesting."""
        assert self._review
        review = self._review
        start = Game(review.deck, review.rules, undo=True)
        self._line = line
        self._games = list(accumulate(self._lines[line], Game.play, initial=start))
        self._played = self._fork(review) if line != "best" and "rescue" in self._lines else 0
        if line == "played" and review.mistake:
            self._played = review.mistake.number - 1

    @staticmethod
    def _fork(review: Review) -> int:
        """How many of the racer's moves the rescue keeps."""
        return review.turning_point.number - 1 if review.turning_point else len(review.moves)

    def _step(self, by: int) -> None:
        self._played = max(0, min(len(self._games) - 1, self._played + by))

    def _next_move(self) -> Move | None:
        moves = self._lines[self._line]
        return moves[self._played] if self._played < len(moves) else None

    def _at_mistake(self) -> bool:
        point = (self._review.mistake or self._review.turning_point) if self._review else None
        return point is not None and self._line == "played" and self._played == point.number - 1
