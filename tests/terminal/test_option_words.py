import pytest
from msgspec.structs import replace

from pyramid_race.protocol.options import OPTIONS, Options
from pyramid_race.rules import CHOICES
from pyramid_race_client.terminal.language import Words
from pyramid_race_client.terminal.phrases import option_text

WORDS = Words("en")  # test_words.py holds the other languages to English's keys


def test_every_choice_has_a_name_and_a_sentence():
    keys = []
    for name, option in OPTIONS.items():
        if option.kind == "choice" or name in CHOICES:
            for value in option.choices:
                key = f"option.{name}.{str(value).lower()}"
                keys += [key, f"{key}.help"] if isinstance(value, str) else [f"{key}.help"]
    assert [key for key in keys if key not in WORDS] == [], "add these to locales/*/shared.json"


@pytest.mark.parametrize("name", [name for name in OPTIONS if OPTIONS[name].kind == "seconds"])
def test_a_time_is_shown_with_its_unit(name):
    shown = option_text(WORDS, replace(Options(), **{name: 5}), name)
    assert shown == WORDS("seconds", count=5), "add the option to _TIMES in terminal/phrases.py"
