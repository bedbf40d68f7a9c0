"""Holds everything that repeats an option against its declaration."""

import argparse
from typing import Annotated, get_type_hints

import pytest
from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import asdict, fields

from pyramid_race import ALL_RULES, Rules
from pyramid_race.declared import declared_options, option
from pyramid_race.protocol.options import OPTIONS, Changes, Options
from pyramid_race_cli import flags


def test_changes_has_every_option_with_its_type():
    options, changes = get_type_hints(Options), get_type_hints(Changes)
    del changes["seed"], changes["deck"], changes["preset"], changes["title"]
    assert changes == {name: hint | UnsetType for name, hint in options.items()}, (
        "give Changes, in protocol/options.py, each option as NAME: TYPE | UnsetType = UNSET"
    )
    assert all(field.default is UNSET for field in fields(Changes))


def test_a_lobby_takes_every_rule_set_and_gives_it_back():
    assert tuple(Options(**asdict(rules)).rules for rules in ALL_RULES) == ALL_RULES
    assert Options().rules == Rules()


def test_each_rule_set_has_a_name_of_its_own():
    assert len({str(rules) for rules in ALL_RULES}) == len(ALL_RULES), (
        "Rules.__str__ must name a rule option that is off its default"
    )
    assert str(Rules()) == "relaxed-1-closed-2", "databases hold this name"


@pytest.mark.parametrize("name", OPTIONS)
def test_an_options_flag_takes_each_of_its_values(name):
    parser = argparse.ArgumentParser()
    flags.add_lobby(parser)
    declared, flag = OPTIONS[name], name.replace("_", "-")
    for value in [*(declared.range or declared.choices), *[None] * declared.can_be_off]:
        if declared.kind == "switch":
            given = f"--{flag}" if value else f"--no-{flag}"
        else:
            given = f"--{flag}={'off' if value is None else value}"
        assert flags.read_lobby(parser.parse_args([given]), None) == {name: value}


@pytest.mark.parametrize("hint", [bool, Annotated[int, option("a number without a range")]])
def test_an_option_that_is_not_fully_declared_is_named(hint):
    class Declared(Struct):
        jokers: hint = 0

    with pytest.raises(TypeError, match="jokers"):
        declared_options(Declared)
