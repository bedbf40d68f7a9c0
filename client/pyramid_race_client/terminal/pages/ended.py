"""Why the user is no longer in their room, or no longer connected, and the ways on."""

from textual.geometry import Region

from pyramid_race_client.terminal.drawing import palette
from pyramid_race_client.terminal.drawing.canvas import Canvas
from pyramid_race_client.terminal.page import Key, middle
from pyramid_race_client.terminal.pages.home import HomePage
from pyramid_race_client.terminal.pages.online import OnlinePage


class EndedPage(OnlinePage):
    """It never goes back by itself: two windows would take the seat from each other for ever."""

    def keys(self) -> list[Key]:
        words, app, client = self.words, self.app, self.client
        keys = []
        if app.session.deleted and not app.spectator:
            keys.append(Key("n", words("profile.new_player"), self.ask_who_plays))
        elif not (client.failure or app.spectator):
            if (removed := client.removed) and removed.reason == "replaced":
                keys.append(Key("b", words("ended.take_back"), lambda: client.join(removed.code)))
            keys.append(Key("x", words("home.title"), lambda: app.replace_pages(HomePage(app))))
        return [*keys, Key("ctrl+q", words("key.quit"), app.ask_to_quit)]

    def paint(self, canvas: Canvas, area: Region) -> None:
        words, client = self.words, self.client
        if self.app.session.deleted:
            why = words("error.4003")
        elif client.failure:
            why = self.app.explain(client.failure)
        else:
            why = words(f"removed.{client.removed.reason if client.removed else 'closed'}")
        box = middle(area, 60, 8)
        y = canvas.write_wrapped(box, box.y, why, palette.ACCENT) + 1
        for row, key in enumerate(self.keys(), y):
            canvas.write(
                canvas.write(box.x, row, key.caption.ljust(8), palette.GOLD), row, key.label
            )
            canvas.on_click(Region(box.x, row, box.width, 1), key.action)
