"""Deals, the coach and the review together, over real sockets."""

import pytest

from pyramid_race import PRESETS
from pyramid_race.protocol import requests
from tests.racing import race_of


@pytest.mark.parametrize(
    ("preset", "deals"), [("beginner", "easy"), ("classic", "tricky"), ("hard", "no_guess")]
)
async def test_following_every_hint_wins_the_deal(connect, preset, deals):
    (racer,) = await race_of(connect, 1, game=None, preset=preset, deals=deals, hints=True)
    assert (racer.view.race.deals, racer.game.rules) == (deals, PRESETS[preset])
    while racer.game.status == "playing":
        assert await racer.play((await racer.hint()).move)
        assert racer.warning is None
    assert racer.game.status == "won"


async def test_a_racer_who_only_draws_is_told_what_they_passed_up(connect):
    (racer,) = await race_of(connect, 1, game=None)
    race = racer.view.race.id
    while turns := {"draw", "redeal"}.intersection(racer.game.legal_moves()):
        assert await racer.play(turns.pop())
    if racer.racing:
        await racer.request(requests.Resign(race=race))
    await racer.wait_until(lambda: racer.view.results)
    review = await racer.request(requests.GetReview(race=race, seat=1))
    assert review.mistake.advice.reason in ("passed_pair", "passed_king")
    assert review.moves[review.mistake.number - 1] in ("draw", "redeal")
