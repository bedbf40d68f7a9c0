"""Everything that a server offers."""

from functools import partial

from textual.geometry import Region

from pyramid_race.protocol.invites import parse_invite
from pyramid_race.text import BadText
from pyramid_race_client.terminal.app import Terminal
from pyramid_race_client.terminal.drawing import palette
from pyramid_race_client.terminal.drawing.canvas import Action, Canvas, Label
from pyramid_race_client.terminal.drawing.cards import paint_card
from pyramid_race_client.terminal.drawing.rows import Column, Cursor, paint_rows
from pyramid_race_client.terminal.page import Key, list_keys, middle
from pyramid_race_client.terminal.pages.alone import practise, race_bots
from pyramid_race_client.terminal.pages.daily import DailyPage
from pyramid_race_client.terminal.pages.leaderboard import LeaderboardPage
from pyramid_race_client.terminal.pages.online import OnlinePage
from pyramid_race_client.terminal.pages.profile import ProfilePage
from pyramid_race_client.terminal.pages.public_rooms import PublicRoomsPage
from pyramid_race_client.terminal.pages.quick_match import choose_preset
from pyramid_race_client.terminal.session import lobby_options

_EMBLEM = (("Ks",), ("Qh", "Ac"), ("Jc", "2d", "9s"), ("4h", "8s", "5d", "7c"))
_EMBLEM_PAIR = ("8s", "5d")
_PUBLIC = ("quick", "rooms", "daily", "leaders")


class HomePage(OnlinePage):
    def __init__(self, app: Terminal) -> None:
        super().__init__(app)
        self._cursor = Cursor()

    def title(self) -> str:
        return "" if self.app.hosting else self.client.server

    def hint(self) -> Label:
        name, _, _ = self._entries()[self._cursor.index]
        return Label(self.words(f"home.{name}.help"), palette.FELT_TEXT)

    def keys(self) -> list[Key]:
        entries = self._entries()
        return [
            *self._way_back(),
            *list_keys(self._cursor, len(entries), self.words("key.choose")),
            Key("enter", self.words("key.open"), entries[self._cursor.index][2]),
            Key("ctrl+q", self.words("key.quit"), self.app.ask_to_quit),
            *(Key(key, "", action) for _, key, action in entries),
        ]

    def paint(self, canvas: Canvas, area: Region) -> None:
        canvas.fill(area.grow((0, 0, 1, 0)), palette.FELT)
        for key in self._way_back():
            banner = Region(area.x, area.y + 1, area.width, 1)
            canvas.fill(banner, palette.PAGE)
            canvas.write_centred(banner, banner.y, self.words("home.in_room"), palette.ACCENT)
            canvas.on_click(banner, key.action)
        entries = self._entries()
        whole = middle(area, 74, len(entries) + 6)
        if whole.width == 74:
            emblem, whole = whole.split_vertical(38)
            self._paint_emblem(canvas, middle(emblem, 31, 11).translate((-2, 0)))
        box = middle(whole, 36, len(entries) + 4)
        canvas.fill(box, palette.PAGE)
        rows = [
            (Label(key.upper(), palette.ACCENT), self.words(f"home.{name}"))
            for name, key, _ in entries
        ]
        columns = (Column(), Column(gives=True))
        inside = middle(box, box.width - 4, len(entries))
        paint_rows(canvas, inside, columns, rows, self._cursor, lambda index: entries[index][2]())

    def _paint_emblem(self, canvas: Canvas, area: Region) -> None:
        for row, cards in enumerate(_EMBLEM):
            paper = palette.FREE_CARD if cards is _EMBLEM[-1] else palette.COVERED_CARD
            for column, card in enumerate(cards):
                place = Region(area.x + 12 - 4 * row + 8 * column, area.y + 2 * row, 7, 5)
                picked = card in _EMBLEM_PAIR
                paint_card(
                    canvas, self.words, place, card, palette.PICKED_CARD if picked else paper
                )

    def _way_back(self) -> list[Key]:
        """Joining as a spectator gives back a seat that waits, and takes no new one."""
        if (code := self.app.session.room_elsewhere) is None:
            return []
        return [Key("g", self.words("home.back"), partial(self.client.join, code, watch=True))]

    def _entries(self) -> list[tuple[str, str, Action]]:
        """The name of each one's words, its key, and what it does."""
        app = self.app
        entries: list[tuple[str, str, Action]] = [
            ("bots", "b", partial(app.leave_for, self._race_bots)),
            ("practice", "t", partial(app.leave_for, partial(practise, self.client))),
            ("quick", "q", partial(app.leave_for, partial(choose_preset, app))),
            ("create", "n", partial(app.leave_for, self._create)),
            ("join", "j", lambda: app.ask(self.words("home.ask_code"), self._join)),
            ("rooms", "r", lambda: app.open(PublicRoomsPage(app))),
            ("daily", "d", lambda: app.open(DailyPage(app))),
            ("leaders", "l", lambda: app.open(LeaderboardPage(app))),
            ("profile", "p", lambda: app.open(ProfilePage(app))),
            ("not_you", "u", self.ask_who_plays),
        ]
        private = self.client.welcome.private
        return [entry for entry in entries if not (private and entry[0] in _PUBLIC)]

    async def _create(self) -> None:
        await self.client.create(**lobby_options())

    async def _race_bots(self) -> None:
        self.app.chosen.clear()  # they were for another lobby
        await self._create()
        await race_bots(self.app)

    def _join(self, text: str) -> object:
        client = self.client
        if not text.strip():
            return None
        try:
            server, code = parse_invite(text, client.server)
        except BadText:
            raise BadText(self.words("home.bad_code")) from None
        if server not in (client.server, client.welcome.base_url):
            raise BadText(self.words("home.other_server"))
        if code == self.app.session.room_elsewhere:
            return client.join(code)
        return self.app.leave_for(partial(client.join, code))
