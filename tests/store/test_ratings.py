import statistics
from contextlib import closing
from random import Random

import pytest
from msgspec.structs import replace

from pyramid_race_server.rooms.outcome import FinishedRace
from pyramid_race_server.store.skill import Skill, opponents_that_count, rate
from pyramid_race_server.store.store import open_store
from tests.store.samples import DAY, MIDNIGHT, NOW, WIN, add_players, finish, race_of, record_of


def rated(store, *players, **changes):
    """The change in points of each player for whom the race counted."""
    changes = finish(store, race_of(*players, rated=True, **changes))
    return {players[change.seat - 1]: change.after - change.before for change in changes}


def establish(store, winner, loser):
    add_players(store, winner, loser)
    for days_ago in range(10, 0, -1):
        assert store.ratings.leaderboard("beginner").leaders == []
        rated(store, winner, loser, now=NOW - days_ago * DAY)


def test_a_race_moves_ratings_under_its_preset_only(store):
    add_players(store, "ann", "bob")
    race = race_of("ann", "bob", rated=True, preset="hard")
    won, lost = finish(store, race)
    assert (won.before, won.after, lost.before, lost.after) == (1500, 1605, 1500, 1395)
    assert store.races.rating_changes([race.record.id]) == {race.record.id: [won, lost]}
    assert (store.ratings.of("ann", "hard"), store.ratings.of("ann", "classic")) == (1605, 1500)
    (rating,) = store.players.profile("bob", None, NOW).ratings
    assert (rating.preset, rating.rating, rating.provisional) == ("hard", 1395, True)


@pytest.mark.parametrize(
    ("players", "changes"),
    [
        (["ann"], {}),
        (["ann", "own-bot"], {}),
        (["ann", "bob-ghost"], {}),
        (["ann", "bob"], {"undo": True}),
        (["ann", "bob"], {"chosen_deal": "seed"}),
        (["ann", "bob"], {"daily": "2027-01-15"}),
        (["ann", "bob"], {"preset": None}),
        (["ann", "bob"], {"rated": False}),
    ],
)
def test_what_is_never_rated(store, players, changes):
    add_players(store, "ann", "bob", "own-bot")
    assert finish(store, race_of(*players, **{"rated": True} | changes)) == []
    assert store.players.profile("ann", None, NOW).ratings == []


def test_two_players_count_three_times_a_utc_day_whatever_the_preset(store):
    add_players(store, "ann", "bob", "cem")
    for preset in ("beginner", "classic", "hard"):
        assert rated(store, "ann", "bob", preset=preset).keys() == {"ann", "bob"}
    store.upkeep(MIDNIGHT + DAY - 1, None)
    assert rated(store, "bob", "ann", now=MIDNIGHT + DAY - 1) == {}
    assert not store.ratings.any_pair_counts(["bob", "ann"], NOW)
    assert store.ratings.any_pair_counts(["bob", "ann", "cem"], NOW)
    assert store.ratings.any_pair_counts(["bob", "ann"], NOW + DAY)
    # Bob's loss to Ann is left out, so he gains what she does from beating Cem.
    points = rated(store, "ann", "bob", "cem", preset="one_pass")
    assert points["ann"] == points["bob"] > 0 > points["cem"]
    assert rated(store, "ann", "bob", now=MIDNIGHT + DAY).keys() == {"ann", "bob"}


def test_beating_a_provisional_player_raises_no_established_rating(store):
    establish(store, "ann", "bob")
    add_players(store, "tab", "new")
    points = rated(store, "ann", "tab")
    assert points.keys() == {"tab"} and points["tab"] < 0
    assert rated(store, "new", "ann")["ann"] < 0


def test_beating_fresh_identities_leads_no_higher_than_1700(store):
    add_players(store, "ann")
    for race in range(12):
        tabs = [f"tab{race}{letter}" for letter in "abc"]
        add_players(store, *tabs)
        rated(store, "ann", *tabs)
        assert store.ratings.of("ann", "beginner") <= 1700
    assert store.ratings.of("ann", "beginner") == 1700


def test_a_newcomer_passes_1700_by_beating_the_established_and_keeps_it():
    skills = {"ann": Skill(29, 7, 2), "pro": Skill(35, 3, 50), "tab": Skill()}

    def anns_skill(**places):
        return rate(skills, places, opponents_that_count(skills, places, set()))["ann"]

    skills["ann"] = anns_skill(ann=1, pro=2, tab=3)
    assert anns_skill(ann=1, tab=2).rating == skills["ann"].rating > 1700


def test_play_beyond_human_speed_is_rated_as_if_it_had_not_raced(store):
    add_players(store, "program", "ann", "bob")
    record = record_of(("program", WIN, 20), ("ann", WIN, 300), ("bob", WIN, 400), rated=True)
    changes = finish(store, FinishedRace(record, {1: "program", 2: "ann", 3: "bob"}, "hard", NOW))
    assert [(change.seat, change.after) for change in changes] == [(2, 1605), (3, 1395)]


@pytest.mark.parametrize("tabs_place", [2, 3])
def test_nor_does_a_provisional_player_behind_or_level_soften_a_loss(tabs_place):
    skills = {"ann": Skill(20, 4, 30), "bob": Skill(25, 4, 30), "tab": Skill()}

    def anns_skill(**places):
        return rate(skills, places, opponents_that_count(skills, places, set()))["ann"]

    assert anns_skill(bob=1, ann=2, tab=tabs_place) == anns_skill(bob=1, ann=2)


def test_the_leaderboard_lists_the_established_by_todays_names(store):
    establish(store, "ann", "bob")
    add_players(store, "new")
    rated(store, "new", "ann")
    store.players.rename("bob", "Robert")

    def listed():
        leaders = store.ratings.leaderboard("beginner").leaders
        return [(leader.place, leader.player.name, leader.races) for leader in leaders]

    assert listed() == [(1, "ann", 11), (2, "Robert", 10)]
    assert store.ratings.leaderboard("hard").leaders == []
    store.players.ban("ann", True)
    assert listed() == [(1, "Robert", 10)]
    store.players.forget("bob")
    assert listed() == []


def simulated_leaders(seed, players=40, races=1200):
    """Strengths are evenly spread, and a race's luck has a quarter of their whole range."""
    random = Random(seed)
    strengths = {f"p{number}": number / players for number in range(players)}
    templates = {size: race_of(*"abcd"[:size], rated=True) for size in (2, 3, 4)}
    with closing(open_store(":memory:")) as store:
        add_players(store, *strengths)
        for number in range(races):
            field = random.sample(list(strengths), random.choice([2, 3, 4]))
            field.sort(key=lambda player: -random.gauss(strengths[player], 0.25))
            race = templates[len(field)]
            record, seats = replace(race.record, id=str(number)), dict(enumerate(field, 1))
            finish(store, replace(race, record=record, players=seats, now=NOW + number * 600))
        leaders = store.ratings.leaderboard("beginner").leaders
    assert len(leaders) == players
    return [(strengths[leader.player.id], leader.rating) for leader in reversed(leaders)]


@pytest.mark.parametrize("seed", range(3))
def test_ratings_put_players_of_known_strength_in_order(seed):
    found, ratings = zip(*simulated_leaders(seed), strict=True)
    correlation = statistics.correlation(found, sorted(found))
    print(f"rank correlation {correlation:.3f}, ratings from {ratings[0]} to {ratings[-1]}")
    assert correlation > 0.95
    assert ratings[0] < 1200 and ratings[-1] > 1900
