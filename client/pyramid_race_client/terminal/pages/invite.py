"""The room's link, whole, and as a QR code for a phone."""

from functools import lru_cache

from textual.geometry import Region

from pyramid_race.protocol.invites import spell_code
from pyramid_race_client.terminal.drawing import palette
from pyramid_race_client.terminal.drawing.canvas import Canvas, Label
from pyramid_race_client.terminal.page import Key, sheet
from pyramid_race_client.terminal.pages.online import OnlinePage


class InvitePage(OnlinePage):
    def title(self) -> str:
        return self.words("invite.title")

    def opened(self) -> None:
        self.app.copy_to_clipboard(self.client.view.room.invite)

    def hint(self) -> Label:
        return Label(self.words("copied"), palette.MUTED)

    def keys(self) -> list[Key]:
        return [self.back_key()._replace(names="escape enter i")]

    def paint(self, canvas: Canvas, area: Region) -> None:
        words, room, area = self.words, self.client.view.room, sheet(area)
        y = canvas.write_wrapped(area, area.y, room.invite, palette.ACCENT) + 1
        text = area
        if not self.client.welcome.local_only:
            modules = _qr_code(room.invite)
            if len(modules) <= 2 * (area.bottom - y + 1):
                text, code = area.split_vertical(-len(modules))
                text = text.shrink((0, 2, 0, 0))
                _paint_modules(
                    canvas, code.x, y - 1 if len(room.invite) < text.width else y, modules
                )
        y = canvas.write_wrapped(text, y, words("invite.code", code=spell_code(room.code))) + 1
        y = canvas.write_wrapped(text, y, words("invite.how"))
        y = canvas.write_wrapped(text, y, words("invite.command"), palette.FELT_TEXT) + 1
        if self.client.welcome.local_only:
            canvas.write_wrapped(text, y, local_only_text(self), palette.BAD)


def local_only_text(page: OnlinePage) -> str:
    return page.words("invite.local_own" if page.app.hosting else "invite.local")


@lru_cache(1)
def _qr_code(text: str) -> list[list[int]]:
    import segno  # here, as few ever ask for it and it takes a while to load

    return [list(row) for row in segno.make_qr(text, error="l").matrix_iter(border=2)]


def _paint_modules(canvas: Canvas, x: int, y: int, modules: list[list[int]]) -> None:
    colours = [["#000000" if dark else "#ffffff" for dark in row] for row in modules]
    colours.append([palette.PAGE] * len(modules))
    for row, (upper, lower) in enumerate(zip(colours[::2], colours[1::2], strict=False), y):
        for column, (ink, paper) in enumerate(zip(upper, lower, strict=True), x):
            canvas.write(column, row, "▀", ink, paper)
