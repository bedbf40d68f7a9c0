"""Cards, times and options, put into words."""

from datetime import datetime

from pyramid_race.cards import SUIT_SYMBOLS, Card, Move
from pyramid_race.protocol.options import OPTIONS, Options
from pyramid_race.rules import PRESETS, Preset, Rules
from pyramid_race_client.terminal.language import Words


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
    if OPTIONS[name].kind == "seconds":
        if setting and setting % 60 == 0:
            return words("minutes", count=int(setting // 60))
        return words("seconds", count=setting)
    key = f"option.{name}.{setting}"
    return words(key) if key in words else str(setting)
