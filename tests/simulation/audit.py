"""Works out series, teams, knockouts, reports and club tables again from the races' records."""

from collections import Counter
from dataclasses import dataclass, field

from pyramid_race.protocol.errors import Denied


@dataclass
class _Club:
    hosts: set  # all who ever were
    events: set = field(default_factory=set)
    merged: bool = False
    deleted: bool = False


class Audit:
    def __init__(self, world):
        self.clubs = {}
        self._world = world
        self._after_race = {}  # the server's `ReportState`, once it has been checked
        self._reports = {}  # the latest of those, by its id
        self._partly_counted = set()  # reports with a later round that their club did not count
        self._someone_forgotten = False

    def queried(self, query, arguments):
        """Follows what the store has done, whether or not its answer arrives."""
        match query.__qualname__, arguments:
            case "Clubs.keep", (id, _, _, owner, report, _):
                self.clubs[id] = _Club({owner}, {report} & self._reports.keys())
                self._world.seen["clubs"] += 1
            case "Clubs.change", (change, *_):
                club = self.clubs[change.club]
                club.hosts |= {change.player} if change.action == "add_host" else set()
                club.merged |= change.action == "merge"
                club.deleted |= change.action == "delete"
                self._world.seen[f"club change: {change.action}"] += 1
            case "Players.forget", _:
                self._someone_forgotten = True

    def race_stored(self, finished, room):
        report, race_id = finished.report, finished.record.id
        if report is None or race_id in self._after_race:
            return
        self._after_race[race_id] = self._reports[report.id] = report
        counts = self.clubs and report.host  # what guests begin without a host is no club event
        if counts and (roles := self._world.disk.reader.clubs.of_rooms([room]).get(room)):
            self.clubs[roles.id].events.add(report.id)
        elif any(report.id in club.events for club in self.clubs.values()):
            self._partly_counted.add(report.id)
        rounds = [self._world.ledger.races[id] for id in report.races]
        self._expect("the last round of its report", report.races[-1], race_id)
        if any(race.racers is None for race in rounds):  # known only from its record
            return
        self._expect("the rounds", [race.round for race in rounds], [*range(1, len(rounds) + 1)])
        self._check_totals(report, rounds)
        self._check_teams(report, rounds)
        if report.options.format == "knockout":
            self._check_knockout(report, rounds)
        if len(rounds) == report.options.rounds > 1:
            seen = self._world.seen
            seen["series: played to the last round"] += 1
            seen["series: whole games in every round"] += all(r.whole_games for r in rounds)
            seen["series: teams"] += bool(report.teams)
            seen["series: knockout"] += report.options.format == "knockout"

    def results_sent(self, results):
        if series := results.series:
            report = self._after_race[results.race]
            listed = {total.player for total in series.totals}
            true = [_figures(t) for t in report.totals if t.player in listed or not series.count]
            self._expect("the series sent", [_figures(t) for t in series.totals], true)
            self._expect("the teams sent", list(series.teams), report.teams)
            if series.winner:
                self._expect("the winner", series.winner, report.totals[0].player)

    def check_store(self, store):
        reports = {id: store.reports.get(id) for id in self._reports}
        for id, state in self._reports.items():
            self._expect(
                f"the rounds of report {id}", reports[id] and reports[id].races, state.races
            )
            if reports[id]:
                self._check_report(reports[id], state)
        for id, club in self.clubs.items():
            try:
                seasons = store.clubs.table(id, None).seasons
            except Denied:
                self._expect("a club's deletion", True, club.deleted or self._someone_forgotten)
                continue
            tables = [store.clubs.table(id, season + 1) for season in range(seasons)]
            counted = sorted(event.report for table in tables for event in table.events)
            self._expect("a club's events", counted, sorted(club.events), "events count once")
            self._world.seen["club events"] += len(counted)
            for table in tables if set(counted) == club.events and not club.merged else ():
                self._check_points(table, reports)

    def _check_totals(self, report, rounds):
        lines = [_lines(race) for race in rounds]
        true = {}
        for player in set().union(*lines):
            raced = [each[player] for each in lines if player in each]
            scores = [each[player].score if player in each else None for each in lines]
            true[player] = scores, sum(s.score for s in raced), sum(s.time_ms for s in raced)
        totals = report.totals
        self._expect("the totals", {t.player: (t.scores, t.score, t.time_ms) for t in totals}, true)
        self._expect("the places", [t.place for t in totals], [*range(1, len(true) + 1)])
        merits = [(t.out_after is None, t.out_after, t.score, -t.time_ms) for t in totals]
        self._expect("the order", merits, sorted(merits, reverse=True))

    def _check_teams(self, report, rounds):
        true = {team: [] for team in range(1, report.options.teams + 1)}
        for race in rounds:
            teams = {racer.team for racer in race.racers.values()}
            self._expect("teams that do not exist", teams - (true.keys() or {None}), set())
            for team, means in true.items():
                scores = [
                    s.score for s in race.record.standings if race.racers[s.seat].team == team
                ]
                means.append(sum(scores) // len(scores) if scores else None)
        sums = {team: sum(filter(None, means)) for team, means in true.items()}
        self._expect(
            "the teams",
            {each.team: (each.scores, each.score, each.place) for each in report.teams},
            {
                team: (means, sums[team], 1 + sum(other > sums[team] for other in sums.values()))
                for team, means in true.items()
            },
        )

    def _check_knockout(self, report, rounds):
        out_after = {total.player: total.out_after for total in report.totals}
        still_in = set(_lines(rounds[0]))
        late = {player for player, number in out_after.items() if number == 0}
        self._expect("the latecomers", late, out_after.keys() - still_in)
        for number, race in enumerate(rounds, 1):
            lines = _lines(race)
            marked_in = {racer.player for racer in race.racers.values() if not racer.out}
            self._expect("who is shown as still in", marked_in, still_in & lines.keys())
            out = {player for player in still_in if out_after[player] == number}
            still_in -= out
            gave_up = all(line.status in ("left", "resigned") for line in lines.values())
            called_off = gave_up or race.record.ending != "finished"
            never_began = race.record.duration_ms == 0 and called_off
            if out or not never_began:
                self._expect("how many go on", len(still_in), race.advancing)
            place = {p: lines[p].place if p in lines else len(lines) + 1 for p in still_in | out}
            passed_over = [a for a in out for b in still_in if place[a] < place[b]]
            self._expect("who is out behind someone they beat", passed_over, [])
        if len(rounds) == report.options.rounds:
            self._expect("the knockout's winners", still_in, {report.totals[0].player})

    def _check_report(self, report, state):
        self._expect(
            f"report {report.id}",
            [(s.scores, s.total, s.time_ms, s.team, s.out_after) for s in report.standings],
            [_figures(total)[2:] for total in state.totals],
        )
        self._expect(f"the teams of report {report.id}", list(report.teams), state.teams)
        one_race = self._world.ledger.races[report.id].record.standings
        parts_ties = report.rounds > 1 or report.format == "knockout"
        places = [each.place for each in (state.totals if parts_ties else one_race)]
        self._expect("a report's places", [line.place for line in report.standings], places)

    def _check_points(self, table, reports):
        """One for racing, and one for each person beaten. A deleted player may have no entry."""
        for index, event in enumerate(table.events):
            if event.report in self._partly_counted:
                continue
            lines = reports[event.report].standings
            places = [line.place for line in lines if not (line.bot or line.ghost or event.struck)]
            true = Counter(1 + sum(other > place for other in places) for place in places)
            given = Counter(filter(None, (entry.by_event[index] for entry in table.standings)))
            true = true & given if self._someone_forgotten else true
            self._expect(f"the points for {event.report}", given, true, "events count once")
        for entry in table.standings:
            true = sum(filter(None, entry.by_event))
            self._expect("a member's points", entry.points, true, "events count once")

    def _expect(self, what, found, true, rule="tables agree with records"):
        if found != true:
            self._world.timeline.violate(rule, f"{what}: {found!r}, but should be {true!r}")


def _lines(race):
    """The record's standings, by player."""
    return {race.racers[line.seat].player: line for line in race.record.standings}


def _figures(total):
    return (
        *(total.player, total.place),
        *(total.scores, total.score, total.time_ms, total.team, total.out_after),
    )
