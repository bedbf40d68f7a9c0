"""A finished race as one person sees it, and the sentences that sum it up."""

from msgspec.structs import replace

from pyramid_race.protocol.updates import Race, Racer, Results, Series, Total
from pyramid_race_client.sdk.view import View
from pyramid_race_client.terminal.drawing.names import name_labels, name_text, team_label
from pyramid_race_client.terminal.drawing.results import best_first
from pyramid_race_client.terminal.language import Words
from pyramid_race_client.terminal.phrases import done_text, place_text


class Outcome:
    """It holds on to the race, which the view drops as soon as the next is announced."""

    def __init__(self, words: Words, view: View, race: Race, results: Results, you: str) -> None:
        self._words, self._you = words, you
        self.players = {racer.seat: racer.player for racer in race.racers}
        # In a large room, a new excerpt of the racers comes just before its standings.
        results = replace(
            results, standings=[s for s in results.standings if s.seat in self.players]
        )
        self.race, self.results, self.racer_count = race, results, view.racer_count
        self.ratings = view.ratings.changes if view.ratings else []
        # Only the room says that the host has ended a series, and only the results outlast it.
        series = view.room.series if view.room.phase == "results" else None
        series = series if series and series.played == race.round else results.series
        self.series = series if series and series.totals and series.rounds > 1 else None
        teams = series.teams if series else ()
        self.teams = {each.team: each.score for each in teams} or best_first(view.team_scores)
        totals = self.series.totals if self.series else []
        people: dict[str, Racer | Total] = {total.player: total for total in totals}
        people |= {racer.player: racer for racer in race.racers}
        labels = name_labels(words, people.values(), you, excerpt=race.count is not None)
        self.names = dict(zip(people, labels, strict=True))
        self.mine = next((s for s in results.standings if self.players[s.seat] == you), None)

    @property
    def ends_series(self) -> bool:
        return bool(self.series and self.series.winner)

    def name_in(self, seat: int) -> str:
        return name_text(self.names[self.players[seat]])

    def headline(self) -> str:
        words, series, mine = self._words, self.series, self.mine
        if self.teams and (series is None or series.winner):
            best = max(self.teams.values())
            first, *tied = (team for team, score in self.teams.items() if score == best)
            name = team_label(words, first).text
            return words("results.tie") if tied else words("results.team_wins", name=name)
        if series and series.winner:
            if sum(total.place == 1 for total in series.totals) > 1:
                return words("results.tie")
            return words("series.winner", name=name_text(self.names[series.winner]))
        if mine and self.racer_count == 1:
            return done_text(words, mine.status, self.results.ending)
        leaders = [each for each in self.results.standings if each.place == 1]
        if len(leaders) != 1:
            return words("results.tie")
        if leaders[0] is mine:
            return words("results.you_win_round" if series else "results.you_win")
        key = "results.round_winner" if series else "results.winner"
        return words(key, name=self.name_in(leaders[0].seat))

    def details(self) -> list[str]:
        words, race, results, mine = self._words, self.race, self.results, self.mine
        said = []
        if mine and self.racer_count > 1:
            if mine.status != "timeout" and not self.ends_series:  # of a timeout, the ending tells
                said.append(done_text(words, mine.status))
            key = "results.round_place" if self.series else "results.place"
            said.append(place_text(words, mine.place, self.racer_count, key))
        if self.series:
            in_series = self._in_series(self.series)
            said = in_series if self.ends_series else said + in_series
        if results.ending != "finished" and not self.ends_series:
            said.append(words(f"ending.{results.ending}"))
        if race.unrated:
            said.append(unrated_text(words, race))
        if mine and mine.seat in results.too_fast:
            said.append(words("results.too_fast"))
        for change in self.ratings:
            if mine and change.seat == mine.seat:
                after = f"{change.after}{'?' * change.provisional}"
                said.append(words("results.rating", before=change.before, after=after))
        return [sentence for sentence in said if sentence != self.headline()]

    def _in_series(self, series: Series) -> list[str]:
        words = self._words
        total = next((total for total in series.totals if total.player == self._you), None)
        if total is None:
            return []
        key = "series.place" if series.winner else "series.place_so_far"
        said = [place_text(words, total.place, series.count or len(series.totals), key)]
        if total.team:
            said.append(words("lobby.your_team", name=team_label(words, total.team).text))
        if series.still_in is not None and not series.winner:
            key = "knockout.you_are_in" if total.out_after is None else "knockout.you_are_out"
            said.append(words(key, count=words.number(series.still_in)))
        return said


def unrated_text(words: Words, race: Race) -> str:
    key = f"unrated.{race.unrated}"
    return words(key if key in words else "race.unrated")
