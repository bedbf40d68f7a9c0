"""The rules, and every key of the page that was open."""

from textual.geometry import Region

from pyramid_race_client.terminal.drawing import palette
from pyramid_race_client.terminal.drawing.canvas import Canvas, Label, wrap
from pyramid_race_client.terminal.page import Key, Page, PageHost, sheet, step_keys
from pyramid_race_client.terminal.phrases import rule_sentences

_HOW_TO = ("pairs", "values", "free", "draw", "redeal", "race")
_KEYS_WIDTH = 28


class HelpPage(Page):
    ticks = True

    def __init__(self, host: PageHost, about: Page) -> None:
        super().__init__(host)
        self._about = about
        self._scrolled = 0

    def title(self) -> str:
        return self.words("howto.title")

    def corner(self) -> Label:
        return self._about.corner()

    def keys(self) -> list[Key]:
        return [self.back_key()._replace(names="escape ? f1 enter"), *step_keys(self._scroll, 100)]

    def paint(self, canvas: Canvas, area: Region) -> None:
        words = self.words
        text, side = sheet(area).split_vertical(-_KEYS_WIDTH)
        sections = [("howto.title", [words(f"howto.{topic}") for topic in _HOW_TO])]
        if rules := self._about.rules():
            sections.append(("help.rules", rule_sentences(words, rules)))
        sections.append(("help.typing", [words(f"help.{topic}") for topic in ("ranks", "choice")]))
        lines: list[Label] = []
        for title, sentences in sections:
            lines += [Label(words(title), palette.ACCENT)]
            lines += [*map(Label, wrap(" ".join(sentences), text.width - 3)), Label("")]
        self._scrolled = max(0, min(self._scrolled, len(lines) - 1 - text.height))
        for y, line in zip(text.line_range, lines[self._scrolled :], strict=False):
            canvas.write(text.x, y, line.text, line.ink)
        if self._scrolled + text.height < len(lines) - 1:
            canvas.write(text.right - 3, text.bottom - 1, "↓", palette.GOLD)

        canvas.write(side.x, side.y, words("help.keys"), palette.ACCENT)
        listed = [key for key in self._about.keys() if key.label]  # noqa: SIM118
        for y, key in zip(side.line_range[1:], listed, strict=False):
            canvas.write(side.x, y, key.caption, palette.GOLD)
            canvas.write(side.x + 7, y, key.label, width=side.width - 7)

    def _scroll(self, by: int) -> None:
        self._scrolled += by
