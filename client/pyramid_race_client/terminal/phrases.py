"""Cards, times, options, endings and the coach's advice, put into words."""

from datetime import datetime

from pyramid_race.cards import SUIT_SYMBOLS, Card, Move
from pyramid_race.protocol.options import OPTIONS, Options
from pyramid_race.protocol.updates import Advice
from pyramid_race.record import Ending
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


def standing_time_text(cleared: int, ms: int) -> str:
    """A racer's time is that of their last new card, so without a card there is none."""
    return time_text(ms) if cleared else "–"


def place_text(words: Words, place: int, count: int, key: str = "place") -> str:
    return words(key, place=words.number(place), all=words.number(count))


def shown_status(status: str, ending: Ending | None = None) -> str:
    """The server calls every game `timeout` that the race's end cut short, whatever ended it."""
    if status != "timeout" or ending in ("time_limit", "finish_window"):
        return status
    return "disconnected" if ending == "abandoned" else "unfinished"


def done_text(words: Words, status: str, ending: Ending | None = None) -> str:
    """How the user's own game ended."""
    if status != "timeout" or ending == "time_limit":
        return words(f"done.{status}")
    if ending == "abandoned":
        return words("done.abandoned")
    return words("done.unfinished" if ending in (None, "finished") else f"ending.{ending}")


def advice_text(words: Words, advice: Advice | None) -> str:
    """None is the coach's answer where no move can still win."""
    if advice is None:
        return words("advice.none")
    if f"advice.{advice.reason}" not in words:  # from a newer server
        return move_text(words, advice.move)
    faces = [card_face(card) for card in advice.cards]
    first, second, *_ = *faces, "", ""
    return words(f"advice.{advice.reason}", first=first, second=second, rest=" ".join(faces[2:]))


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
    if name == "preset":
        return preset_text(words, options.rules)
    setting = getattr(options, name)
    if setting is None or isinstance(setting, bool):
        return words("value.on" if setting else "value.off")
    if OPTIONS[name].kind == "seconds":
        if setting and setting % 60 == 0:
            return words("minutes", count=int(setting // 60))
        return words("seconds", count=setting)
    key = f"option.{name}.{setting}"
    return words(key) if key in words else str(setting)
