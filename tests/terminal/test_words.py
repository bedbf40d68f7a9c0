import json
import re
from string import Formatter
from typing import get_args

import pytest

from pyramid_race.protocol.errors import Code
from pyramid_race.protocol.options import Options
from pyramid_race.protocol.updates import RemovalReason
from pyramid_race.refusals import Refusal
from pyramid_race_client.terminal.language import LANGUAGES, Words, detect_language
from tests.needs import ROOT

CLIENT = ROOT / "client/pyramid_race_client"
STEMS = ("web/words/shared", "terminal/words/terminal")


def texts(stem, language):
    return json.loads((CLIENT / f"{stem}.{language}.json").read_bytes())


@pytest.mark.parametrize("stem", STEMS)
def test_both_languages_have_the_same_keys_and_placeholders(stem):
    english, turkish = (
        {
            key: {name for _, name, _, _ in Formatter().parse(text) if name}
            for key, text in texts(stem, language).items()
        }
        for language in LANGUAGES
    )
    assert english == turkish


def test_the_terminal_does_not_override_a_shared_word():
    shared, own = (texts(stem, "en").keys() for stem in STEMS)
    assert not shared & own


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_code_and_option_has_words(language):
    words = Words(language)
    keys = [f"error.{code}" for code in (*Code, *Refusal)]
    keys += [f"removed.{reason}" for reason in get_args(RemovalReason)]
    keys += [f"option.{name}{end}" for name in Options.__struct_fields__ for end in ("", ".help")]
    assert [key for key in keys if key not in words] == []
    assert words.error("from_a_newer_server") == words("error.unknown")


def test_every_key_that_the_code_names_exists():
    words = Words("en")
    source = "".join(path.read_text() for path in (CLIENT / "terminal").rglob("*.py"))
    named = set(re.findall(r'words\(\s*"([\w.]+)"', source))
    assert len(named) > 100
    assert [key for key in named if key not in words and f"{key}.other" not in words] == []


@pytest.mark.parametrize(
    ("variables", "language"),
    [
        ({"LANG": "tr_TR.UTF-8"}, "tr"),
        ({"LANG": "tr_TR.UTF-8", "LC_ALL": "en_GB.UTF-8"}, "en"),
        ({"LANG": "en_US.UTF-8", "LC_MESSAGES": "tr_CY"}, "tr"),
        ({"LANG": "en_US.UTF-8", "LANGUAGE": "tr:en"}, "tr"),
        ({"LANG": "trv_TW"}, "en"),
        ({"LANG": "C"}, "en"),
    ],
)
def test_the_language_follows_the_locale(monkeypatch, variables, language):
    for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        monkeypatch.setenv(name, variables.get(name, ""))
    assert detect_language() == language
