"""People's names as labels, with what tells them apart."""

from collections import Counter
from collections.abc import Iterable

from pyramid_race.protocol.answers import Player, Row
from pyramid_race.protocol.updates import Member, Racer, Total
from pyramid_race.record import RecordedRacer
from pyramid_race_client.terminal.drawing import palette
from pyramid_race_client.terminal.drawing.canvas import Label
from pyramid_race_client.terminal.language import Words

Person = Member | Racer | RecordedRacer | Row | Total


def name_labels(
    words: Words, people: Iterable[Person], you: str | None = None, *, excerpt: bool = False
) -> list[Label]:
    """Equal names get their tags, bots and ghosts a badge, and a team's racers its colour.

    In an `excerpt` all get their tags, since a namesake may be out of sight.
    """
    people = list(people)
    uses = Counter((person.name, _role(person)) for person in people)
    labels = []
    for person in people:
        badges, ink = [], palette.TEXT
        if uses[person.name, role := _role(person)] > 1 or excerpt:
            badges.append(f"#{person.seat if isinstance(person, RecordedRacer) else person.tag}")
        if role:
            badges.append(words(f"role.{role}"))
        if not isinstance(person, RecordedRacer):
            ink = palette.ACCENT if person.player == you else team_label(words, person.team).ink
        labels.append(Label(person.name or words("role.anonymous"), ink, " ".join(badges)))
    return labels


def _role(person: Person) -> str:
    if isinstance(person, Total):
        return ""
    return "ghost" if person.ghost else "bot" * person.bot


def name_text(name: Label) -> str:
    """For use in a sentence."""
    return f"{name.text} ({name.badge})" if name.badge else name.text


def team_label(words: Words, team: int | None) -> Label:
    return Label(words(f"team.{team}"), palette.TEAMS[team - 1]) if team else Label("")


def player_label(words: Words, player: Player, you: str) -> Label:
    ink = palette.ACCENT if player.id == you else palette.TEXT
    if not player.name:
        return Label(words("role.anonymous"), palette.MUTED)
    return Label(player.name, ink, f"#{player.tag}")
