"""Every option of a lobby. The host changes them; the others read them."""

import re
from collections.abc import Sequence
from functools import partial
from typing import Any

from msgspec.structs import asdict
from textual.geometry import Region

from pyramid_race.cards import CARDS
from pyramid_race.protocol import requests
from pyramid_race.protocol.options import OPTIONS, RANGES, Options
from pyramid_race.rules import PRESETS
from pyramid_race.text import BadText, parse_card, parse_deck
from pyramid_race_client.terminal.app import Terminal
from pyramid_race_client.terminal.drawing import palette
from pyramid_race_client.terminal.drawing.canvas import Canvas, Label
from pyramid_race_client.terminal.drawing.rows import Column, Cursor, paint_rows
from pyramid_race_client.terminal.language import Words
from pyramid_race_client.terminal.page import Key, list_keys, sheet
from pyramid_race_client.terminal.pages.online import OnlinePage
from pyramid_race_client.terminal.phrases import card_face, option_text, preset_of

FIRST_OPTIONS = ("preset", "deals", "rounds", "players")
_DEALS = ("seed", "deck")
_TEXTS = ("title", *_DEALS)
_SWITCHES = ("locked", "chat")
# `winnable` is left out, since it follows from `deals`.
_OTHERS = [name for name in OPTIONS if name not in (*FIRST_OPTIONS, "winnable")]
_NAMES = (*FIRST_OPTIONS, *_OTHERS, *_TEXTS, *_SWITCHES)
# Where the arrow keys stop, for options that skip numbers. Any other number can be typed.
_STOPS: dict[str, Sequence[int]] = {
    "players": (*range(1, 9), 10, 12, 16, 20, 30, 40, 50, 75, 100, 200, 500, 1000),
    "time_limit": (30, 60, 120, 180, 240, 300, 420, 600, 900, 1800, 3600),
    "countdown": (0, 1, 3, 5, 10, 30, 60),
    "finish_window": (0, 10, 20, 30, 60, 120, 300),
}


class OptionsPage(OnlinePage):
    def __init__(self, app: Terminal) -> None:
        super().__init__(app)
        self._cursor = Cursor()

    @property
    def _options(self) -> Options:
        return self.client.view.room.options

    @property
    def _is_host(self) -> bool:
        return self.client.view.room.host == self.you

    def title(self) -> str:
        return self.words("options.title")

    def hint(self) -> Label:
        if verdict := self.client.view.you.verdict:
            ink = palette.BAD if verdict == "not_winnable" else palette.GOOD
            return Label(self.words(f"verdict.{verdict}"), ink)
        return Label("" if self._is_host else self.words("options.host_only"), palette.MUTED)

    def keys(self) -> list[Key]:
        words, name = self.words, _NAMES[self._cursor.index]
        keys = [self.back_key(), *list_keys(self._cursor, len(_NAMES), words("key.choose"))]
        if not self._is_host:
            return keys
        if name not in _TEXTS:
            keys.append(Key("right space", words("key.change"), partial(self._step, name, 1), "←→"))
            keys.append(Key("left", "", partial(self._step, name, -1)))
        typed = name in (*RANGES, *_TEXTS)
        return [*keys, Key("enter", words("key.type") * typed, partial(self._edit, name))]

    def paint(self, canvas: Canvas, area: Region) -> None:
        words = self.words
        area = sheet(area).grow((1, 0, 0, 0)) if area.height <= len(_NAMES) + 1 else sheet(area)
        listed, about = area.split_vertical(min(48, area.width))
        rows = [
            (Label(words(f"option.{name}"), palette.MUTED), self._text(name)) for name in _NAMES
        ]
        if self._is_host and _NAMES[chosen := self._cursor.index] not in _TEXTS:
            rows[chosen] = (rows[chosen][0], f"{rows[chosen][1]}  ◂▸")
        paint_rows(canvas, listed, (Column(), Column(gives=True)), rows, self._cursor, self._click)
        name, about = _NAMES[self._cursor.index], about.shrink((0, 0, 0, 3))
        setting = preset_of(self._options.rules) if name == "preset" else None
        detail = (
            f"preset.{setting}" if setting else f"option.{name}.{getattr(self._options, name, '')}"
        )
        y = canvas.write_wrapped(about, about.y, words(f"option.{name}"), palette.ACCENT)
        y = canvas.write_wrapped(about, y, words(f"option.{name}.help"))
        if f"{detail}.help" in words:
            canvas.write_wrapped(about, y + 1, words(f"{detail}.help"), palette.FELT_TEXT)

    def _text(self, name: str) -> str:
        words, room = self.words, self.client.view.room
        if name in _TEXTS:
            secret = words("options.chosen") if room.chosen_deal == name else "–"
            return self._typed(name) or secret
        if name in _SWITCHES:
            return words("value.on" if getattr(room, name) else "value.off")
        return option_text(words, room.options, name)

    def _typed(self, name: str) -> str:
        """The server never says a seed or deck back, so only the window that gave it knows it."""
        room = self.client.view.room
        if name == "title":
            return room.title or ""
        return self.app.chosen.get(name, "") if room.chosen_deal == name and self._is_host else ""

    def _click(self, index: int) -> object:
        self._cursor.index = index
        return self._edit(_NAMES[index]) if self._is_host else None

    def _edit(self, name: str) -> object:
        words = self.words
        if name in _TEXTS:
            answer = self._set_title if name == "title" else partial(self._choose_deal, name)
            self.app.ask(words(f"options.ask_{name}"), answer, self._typed(name))
        elif name in RANGES:
            low, high = RANGES[name]
            unit = "number" if OPTIONS[name].kind == "count" else "seconds"
            asked = words(f"options.ask_{unit}", name=words(f"option.{name}"), low=low, high=high)
            self.app.ask(asked, partial(self._set_number, name, asked))
        else:
            return self._step(name, 1)
        return None

    def _step(self, name: str, by: int) -> object:
        client, options = self.client, self._options
        if name in _SWITCHES:
            return client.request(requests.Moderate(**{name: not getattr(client.view.room, name)}))
        if name == "preset":
            preset = _next_of(list(PRESETS), preset_of(options.rules), by)
            return client.configure(**asdict(PRESETS[preset]))
        now = getattr(options, name)
        if name in RANGES:
            low, high = RANGES[name]
            stops = _STOPS.get(name, range(low, high + 1))
            further = [stop for stop in stops[::by] if (stop - (now or 0)) * by > 0]
            new = further[0] if further else now
            return client.configure(**{name: (new or None) if OPTIONS[name].can_be_off else new})
        values: Sequence[object] = OPTIONS[name].choices
        if name == "spectate" and options.public:
            values = [each for each in values if each != "open"]
        changes = {name: _next_of(values, now, by)}
        if name in ("teams", "format"):  # they do not combine, so the one just chosen wins
            changes = {"teams": 0, "format": "points"} | changes
        self.app.chosen |= changes
        return client.configure(**changes)

    def _set_title(self, text: str) -> object:
        return self.client.configure(title=text.strip() or None)

    async def _set_number(self, name: str, asked: str, text: str) -> None:
        low, high = RANGES[name]
        text = text.strip()
        if not text:
            return
        if not (text.isdecimal() and low <= int(text) <= high):
            raise BadText(asked)
        off = OPTIONS[name].can_be_off and not int(text)
        await self.client.configure(**{name: None if off else int(text)})

    async def _choose_deal(self, name: str, text: str) -> None:
        if not text.strip():
            await self.client.configure(seed=None, deck=None)
            return
        try:
            chosen = text.strip() if name == "seed" else " ".join(parse_deck(text))
        except BadText:
            raise BadText(_deck_fault(self.words, text)) from None
        deal: dict[str, Any] = {name: chosen}
        await self.client.configure(**deal)
        self.app.chosen |= deal


def _deck_fault(words: Words, text: str) -> str:
    """The reader's own message is in English."""
    cards: list[str] = []
    for word in re.findall(r"[^\s,;]+", text):
        try:
            card = parse_card(word)
        except BadText:
            return words("deck.unknown", number=len(cards) + 1, word=word[:12])
        if card in cards:
            return words("deck.doubled", card=card_face(card))
        cards.append(card)
    missing = [card_face(card) for card in CARDS if card not in cards]
    return words("deck.missing", cards=" ".join(missing[:8]) + " …" * (len(missing) > 8))


def _next_of(values: Sequence[Any], now: object, by: int) -> Any:
    return values[(values.index(now) + by) % len(values)] if now in values else values[0]
