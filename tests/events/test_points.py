from pyramid_race.season import ClubMember, event_points, season_standings

ALONE = {number: number for number in range(1, 5)}
MEMBERS = [ClubMember(number, name, "") for number, name in enumerate(["A", "B", "C", "D"], 1)]


def test_racing_gives_one_point_and_each_person_beaten_another():
    assert event_points([(1, 1), (2, 2), (3, 2), (4, 4)], ALONE) == {
        1: (4, True),
        2: (2, False),
        3: (2, False),
        4: (1, False),
    }


def test_the_best_person_wins_though_a_bot_was_first():
    assert event_points([(1, 2), (2, 4)], ALONE) == {1: (2, True), 2: (1, False)}


def test_nobody_wins_alone_or_when_all_tie():
    assert event_points([(1, 1)], ALONE) == {1: (1, False)}
    assert event_points([(1, 1), (2, 1)], ALONE) == {1: (1, False), 2: (1, False)}


def test_someone_without_an_entry_can_beat_and_be_beaten():
    assert event_points([(None, 1), (1, 2), (None, 3)], ALONE) == {1: (2, False)}


def test_merged_members_in_one_event_count_once_at_the_better_place():
    merged = ALONE | {3: 1}
    assert event_points([(3, 1), (2, 2), (1, 3)], merged) == {1: (2, True), 2: (1, False)}


def test_wins_part_equal_points_and_full_ties_share_a_place():
    events = [[(2, 1), (3, 2)], [(1, 1)], [(1, 1), (4, 1)]]
    table = season_standings(events, MEMBERS, ALONE)
    assert [(one.place, one.name, one.points, one.wins, one.by_event) for one in table] == [
        (1, "B", 2, 1, [2, None, None]),
        (2, "A", 2, 0, [None, 1, 1]),
        (3, "C", 1, 0, [1, None, None]),
        (3, "D", 1, 0, [None, None, 1]),
    ]


def test_an_entry_whose_player_is_deleted_goes_by_its_other_name():
    members = [ClubMember(1, "", ""), ClubMember(2, "Ada", "k2k2")]
    (entry,) = season_standings([[(1, 1)], [(2, 1)]], members, {1: 1, 2: 1})
    assert (entry.name, entry.tag, entry.points) == ("Ada", "k2k2", 2)
