"""People's names as labels, with what tells them apart."""

import re
from collections import Counter
from collections.abc import Iterable

from pyramid_race.protocol.answers import Player
from pyramid_race.protocol.updates import Member, Racer
from pyramid_race.record import RecordedRacer
from pyramid_race.scoring import Standing
from pyramid_race_client.terminal.drawing import palette
from pyramid_race_client.terminal.drawing.canvas import Label
from pyramid_race_client.terminal.language import Words

Person = Member | Racer | RecordedRacer | Standing

_BOT_NAME = re.compile(r"Bot \d+")  # says what it is without a badge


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
