from collections import Counter
from random import Random

import pytest

from pyramid_race import ALL_RULES, Game, Rules, Status, deck_from_seed, value
from pyramid_race.construct import construct_win
from pyramid_race.winnable import winnable_deal

RAREST = Rules("strict", 3, "closed", 0)


@pytest.mark.parametrize("rules", ALL_RULES, ids=str)
def test_the_line_wins_the_deal(rules):
    deal, moves = winnable_deal(rules, Random(str(rules)))
    assert Game.from_deck(deal.deck, rules).play_all(moves).status == Status.WON
    assert deal.seed is None or deck_from_seed(deal.seed) == deal.deck


@pytest.mark.parametrize("rules", ALL_RULES, ids=str)
def test_a_constructed_deck_is_won_by_its_line(rules):
    random = Random(str(rules))
    for _ in range(10):
        deck, moves = construct_win(rules, random)
        assert Game.from_deck(deck, rules).play_all(moves).status == Status.WON


def test_only_rare_rules_need_a_constructed_deck():
    assert all(winnable_deal(Rules(), Random(n))[0].seed for n in range(50))
    assert winnable_deal(RAREST, Random(0))[0].seed is None


def test_the_same_randomness_gives_the_same_deal():
    assert winnable_deal(Rules(), Random(1)) == winnable_deal(Rules(), Random(1))
    assert winnable_deal(Rules(), Random(1)) != winnable_deal(Rules(), Random(2))


def test_constructed_decks_favour_no_value_in_any_place():
    random = Random(0)
    decks = [construct_win(RAREST, random)[0] for _ in range(650)]
    assert len(set(decks)) == len(decks)
    counts = Counter((place, value(card)) for deck in decks for place, card in enumerate(deck))
    assert len(counts) == 52 * 13
    # 50 are expected of each, with a standard deviation of 7.
    assert min(counts.values()) > 20 and max(counts.values()) < 85
