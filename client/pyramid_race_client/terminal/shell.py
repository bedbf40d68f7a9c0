"""The Textual application: a stack of pages, a line for notices, and a line to type on."""

from collections.abc import Awaitable, Callable
from functools import partial
from inspect import isawaitable
from math import inf
from time import monotonic
from typing import NamedTuple

from textual import events
from textual.app import App, ComposeResult
from textual.binding import Binding
from textual.geometry import Region
from textual.widgets import Input

from pyramid_race.protocol.errors import Denied
from pyramid_race.protocol.names import printable
from pyramid_race.text import BadText
from pyramid_race_client.sdk.conversation import Disconnected
from pyramid_race_client.terminal.drawing import palette
from pyramid_race_client.terminal.drawing.canvas import Action, Canvas, Label, wrap
from pyramid_race_client.terminal.help import HelpPage
from pyramid_race_client.terminal.language import Words
from pyramid_race_client.terminal.page import Key, Page, paint_key_bar, paint_top_bar
from pyramid_race_client.terminal.surface import Surface, keys_in

TICK_SECONDS = 0.1
NOTICE_SECONDS = 5
DOUBLE_CLICK_SECONDS = 0.4
MAX_TYPED = 2000

_EDITING = {binding.key: binding.action for binding in Binding.make_bindings(Input.BINDINGS)}


class _Question(NamedTuple):
    text: Callable[[], str]
    answer: Callable[[str], object]
    keep: Callable[[str], None] | None


class _Click(NamedTuple):
    x: int
    y: int
    time: float
    repeats: bool


class Shell(App[None]):
    """Pages are plain objects, so that opening one takes no time and no key falls between two."""

    ALLOW_SELECT = False
    AUTO_FOCUS = None
    ENABLE_COMMAND_PALETTE = False
    CSS = f"""
    Screen {{ layers: page line; background: {palette.PAGE}; overflow: hidden; }}
    Input, Input:focus {{
        layer: line; dock: bottom; display: none; background: {palette.CHOSEN};
    }}
    Input.-textual-compact {{ padding: 0 1; }}
    """
    TITLE = "Pyramid Race"

    def __init__(self, words: Words) -> None:
        super().__init__()
        self.words = words
        self.pages: list[Page] = []
        self.surface = Surface(self._receive)
        self.question: _Question | None = None
        self._notice: tuple[Label, float] | None = None
        self._last_click: _Click | None = None
        self._stale = False

    def compose(self) -> ComposeResult:
        self.line = Input(compact=True, select_on_focus=False, max_length=MAX_TYPED)
        yield self.surface
        yield self.line

    def on_mount(self) -> None:
        self.set_interval(TICK_SECONDS, self._tick)

    # What pages ask for

    def open(self, page: Page) -> None:
        self.pages.append(page)
        self.do(page.opened)

    def back(self) -> None:
        self.do(self.pages.pop().closed)
        if not self.pages:
            self.exit()

    def replace_pages(self, page: Page) -> None:
        """Closes every page, and opens this one."""
        while self.pages:
            self.do(self.pages.pop().closed)
        self._notice = None
        self.open(page)

    def show_notice(self, text: str, ink: str = palette.GOOD, *, lasting: bool = False) -> None:
        """A `lasting` one stays until the next key, click or page."""
        self._notice = Label(text, ink), inf if lasting else monotonic() + NOTICE_SECONDS
        self.repaint()

    def warn(self, text: str, *, lasting: bool = False) -> None:
        self.show_notice(text, palette.BAD, lasting=lasting)

    def ask(
        self,
        text: str | Callable[[], str],
        answer: Callable[[str], object],
        draft: str = "",
        keep: Callable[[str], None] | None = None,
    ) -> None:
        """Opens the line to type on. If the answer is refused, it opens again as it was.

        Only the user closes it, whatever becomes of the pages, so that no key meant for it can
        play a card. `keep` is given what was typed if they close it without an answer.
        """
        self.question = _Question(text if callable(text) else lambda: text, answer, keep)
        self.line.value = draft
        self.line.cursor_position = len(draft)
        self.line.display = True
        self.screen.set_focus(self.line)
        self.repaint()

    def _cancel_question(self) -> None:
        if self.question and self.question.keep:
            self.question.keep(self.line.value)
        self._close_line()

    def _close_line(self) -> None:
        self.question = None
        self.line.display = False
        self.screen.set_focus(None)

    def do(self, action: Action, refused: Action = lambda: None) -> None:
        """Carries out an action; what goes wrong with it becomes a notice."""

        def report(error: Exception) -> None:
            self.warn(self.explain(error))
            refused()

        async def finish(work: Awaitable[object]) -> None:
            try:
                await work
            except (Denied, Disconnected, BadText) as error:
                report(error)
            self.repaint()

        try:
            if isawaitable(work := action()):
                self.run_worker(finish(work))
        except (Denied, Disconnected, BadText) as error:
            report(error)
        self.repaint()

    def explain(self, error: Exception) -> str:
        if isinstance(error, Denied):
            return self.words.error(error.code)
        return self.words("connection.lost") if isinstance(error, Disconnected) else str(error)

    def alarm(self) -> str:
        """What is so wrong that it covers the top bar."""
        return ""

    def ask_to_quit(self) -> object:
        self.exit()
        return None

    # Painting

    def repaint(self) -> None:
        """However often it is called, one painting follows."""
        if not self._stale:
            self._stale = True
            self.surface.call_later(self.paint)

    def paint(self) -> None:
        if not self._stale or not self.pages:
            self._stale = False
            return
        self._stale = False
        canvas = Canvas(*self.size)
        top = self.pages[-1]
        page = next(page for page in reversed(self.pages) if not page.floats)
        paint_top_bar(canvas, page.title(), page.corner())
        if alarm := self.alarm():
            canvas.fill(Region(0, 0, canvas.area.width, 1), palette.ALARM)
            canvas.write_centred(canvas.area, 0, alarm, palette.STRONG)
        bottom = paint_key_bar(canvas, page.keys(), self._help_key(), page.key_rows) - 1
        area = Region(0, 1, canvas.area.width, max(0, bottom - 1))
        page.paint(canvas, area)
        if top is not page:
            canvas.targets.clear()
            top.paint(canvas, area)
            canvas.fill(Region(0, bottom + 1, canvas.area.width, page.key_rows), palette.BAR)
            paint_key_bar(canvas, top.keys(), self._help_key(), 1)
        self._paint_notice(canvas, bottom, top)
        self.surface.show(canvas)

    def _paint_notice(self, canvas: Canvas, y: int, page: Page) -> None:
        notice = self._notice[0] if self._notice else page.hint()
        if self.question:
            line = Region(0, canvas.area.height - 2, canvas.area.width, 1)
            canvas.fill(line, palette.BAR)
            right = canvas.write_right(
                line.right - 1, line.y, self.words("key.typing"), palette.MUTED
            )
            asked = notice if self._notice else Label(self.question.text(), palette.ACCENT)
            if asked.width >= right - 1:
                canvas.fill(line, palette.BAR)
            canvas.write_label(1, line.y, asked, line.width - 2)
        elif notice.width <= canvas.area.width - 2 or notice.badge:
            canvas.write_label(1, y, notice, canvas.area.width - 2)
        else:
            depth = min(3, len(wrap(notice.text, canvas.area.width - 2)))
            lines = Region(0, y + 1 - depth, canvas.area.width, depth)
            canvas.fill(lines, palette.PAGE)
            canvas.write_wrapped(lines.shrink((0, 1, 0, 1)), lines.y, notice.text, notice.ink)

    def _tick(self) -> None:
        if self._notice and monotonic() > self._notice[1]:
            self._notice = None
            self.repaint()
        if any(page.ticks for page in self.pages[-2:]):
            self.repaint()

    # Keys and clicks

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key | events.Paste):
            self.app_focus = True
            self.surface.post_message(event)
        else:
            await super().on_event(event)

    async def _receive(self, event: events.Event) -> None:
        if not self.pages:
            return
        match event:
            case events.Key():
                self._notice = self._last_click = None
                await self._press(event)
            case events.Paste() if self.question:
                self._type(printable(event.text))
            case events.MouseDown() if event.button == 1:
                self._click(event)
            case events.MouseMove():
                if event.button != 1:
                    return
                self._drag(event)
            case events.MouseScrollUp() | events.MouseScrollDown():
                self._run_key("up" if isinstance(event, events.MouseScrollUp) else "down")
        self.repaint()

    async def _press(self, event: events.Key) -> None:
        if event.key in ("ctrl+q", "ctrl+c"):
            self._cancel_question()
            self.do(self.ask_to_quit)
        elif self.question is None:
            for name in keys_in(event):
                self._run_key(name)
        elif event.key == "enter":
            self._answer(self.question, self.line.value)
        elif event.key == "escape":
            self._cancel_question()
        elif event.is_printable and event.character:
            self._type(event.character)
        elif action := _EDITING.get(event.key):
            await self.run_action(action, self.line)

    def _type(self, text: str) -> None:
        self.line.replace(text, *self.line.selection)

    def _answer(self, question: _Question, text: str) -> None:
        self._close_line()
        ask_again = partial(self.ask, question.text, question.answer, text, question.keep)
        self.do(partial(question.answer, text), refused=ask_again)

    def _run_key(self, name: str) -> None:
        for key in [*self.pages[-1].keys(), self._help_key()] if self.pages else []:
            if name in key.names.split():
                self.do(key.action)
                return

    def _click(self, event: events.MouseDown) -> None:
        self.paint()
        target = self.surface.canvas.target_at(event.x, event.y)
        last = self._last_click
        if target is None or (
            last
            and event.time - last.time < DOUBLE_CLICK_SECONDS
            and abs(event.x - last.x) <= 1
            and event.y == last.y
            and not (last.repeats and target.repeats)
        ):
            return  # what the first click uncovered is not what the second was aimed at
        self._notice = None
        self._last_click = _Click(event.x, event.y, event.time, target.repeats)
        self._cancel_question()
        self.do(target.action)

    def _drag(self, event: events.MouseMove) -> None:
        target = self.surface.canvas.target_at(event.x, event.y)
        if target and target.drags:
            self.do(target.action)

    def _help_key(self) -> Key:
        page = self.pages[-1]
        if isinstance(page, HelpPage):
            return Key("ctrl+q", self.words("key.quit"), self.ask_to_quit)
        return Key("? f1", self.words("key.help"), lambda: self.open(HelpPage(self, page)))
