"""Cards, times, people and options, put into words."""

import re
from collections import Counter
from collections.abc import Iterable
from datetime import datetime

from pyramid_race.cards import SUIT_SYMBOLS, Card, Move
from pyramid_race.protocol.answers import Player
from pyramid_race.protocol.options import Options
from pyramid_race.protocol.updates import Member, Racer
from pyramid_race.record import RecordedRacer
from pyramid_race.rules import PRESETS, Preset, Rules
from pyramid_race.scoring import Standing
from pyramid_race_client.terminal.drawing import palette
from pyramid_race_client.terminal.drawing.canvas import Label
from pyramid_race_client.terminal.language import Words

Person = Member | Racer | RecordedRacer | Standing

_BOT_NAME = re.compile(r"Bot \d+")  # says what it is without a badge
_TIMES = ("time_limit", "countdown", "finish_window")


def rank_face(card: Card) -> str:
    return "10" if card[0] == "T" else card[0]


def card_face(card: Card) -> str:
    return rank_face(card) + SUIT_SYMBOLS[card[1]]


def move_text(words: Words, move: Move) -> str:
    if f"move.{move}" in words:
        return words(f"move.{move}")
    return "+".join(map(card_face, move.split("+")))


def clock_text(ms: int) -> str:
    """Rounded up, as for time that is left."""
    minutes, seconds = divmod(-(-max(0, ms) // 1000), 60)
    if minutes > 60:
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return f"{minutes}:{seconds:02}"


def time_text(ms: int) -> str:
    return f"{ms // 60_000}:{ms // 1000 % 60:02}.{ms // 100 % 10}"


def local_time_text(moment: str) -> str:
    """An ISO 8601 time, in this computer's time zone."""
    return f"{datetime.fromisoformat(moment).astimezone():%Y-%m-%d %H:%M}"


def preset_of(rules: Rules) -> Preset | None:
    return next((preset for preset, known in PRESETS.items() if known == rules), None)


def preset_text(words: Words, rules: Rules) -> str:
    return words(f"preset.{preset_of(rules) or 'custom'}")


def rule_sentences(words: Words, rules: Rules) -> list[str]:
    return [words(f"option.{name}.{getattr(rules, name)}.help") for name in Rules.__struct_fields__]


def option_text(words: Words, options: Options, name: str) -> str:
    setting = getattr(options, name)
    if setting is None or isinstance(setting, bool):
        return words("value.on" if setting else "value.off")
    if name in _TIMES:
        if setting and setting % 60 == 0:
            return words("minutes", count=int(setting // 60))
        return words("seconds", count=setting)
    key = f"option.{name}.{setting}"
    return words(key) if key in words else str(setting)


def name_labels(
    words: Words, people: Iterable[Person], you: str | None = None, seats: Iterable[Member] = ()
) -> list[Label]:
    """Equal names get their tags, and bots and ghosts a badge. `seats` tell the bots' levels."""
    levels = {member.player: member.level for member in seats if member.level}
    people = list(people)
    uses = Counter(person.name for person in people)
    labels = []
    for person in people:
        badges = []
        if uses[person.name] > 1:
            known = isinstance(person, Member | Racer)
            badges.append(f"#{person.tag if known else person.seat}")  # type: ignore[union-attr]
        player = getattr(person, "player", "")
        if person.bot and not person.ghost and _BOT_NAME.fullmatch(person.name):
            badges += [words(f"level.{levels[player]}")] if player in levels else []
        elif person.ghost or person.bot:
            badges.append(words("role.ghost" if person.ghost else "role.bot"))
        ink = palette.ACCENT if you and you == player else palette.TEXT
        labels.append(Label(person.name or words("role.anonymous"), ink, " ".join(badges)))
    return labels


def player_label(words: Words, player: Player, you: str) -> Label:
    ink = palette.ACCENT if player.id == you else palette.TEXT
    if not player.name:
        return Label(words("role.anonymous"), palette.MUTED)
    return Label(player.name, ink, f"#{player.tag}")
