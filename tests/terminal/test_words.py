import json
import re
import shutil
from string import Formatter
from typing import get_args

import pytest
from babel import Locale

from pyramid_race.protocol.errors import Code
from pyramid_race.protocol.options import Options
from pyramid_race.protocol.updates import RemovalReason
from pyramid_race.refusals import Refusal
from pyramid_race_client.terminal.language import Words, detect_language, languages
from pyramid_race_server.net.static import StaticFiles
from tests.needs import ROOT

CLIENT = ROOT / "client/pyramid_race_client"
PARTS = ("shared", "browser", "terminal")
FOLDERS = sorted(path.name for path in (CLIENT / "locales").iterdir() if path.is_dir())
PLURAL_FORM = re.compile(r"(.+)\.(zero|one|two|few|many|other)")


def texts(part, language):
    paths = sorted((CLIENT / "locales" / language).glob(f"{part}.*"))
    return {key: text for path in paths for key, text in json.loads(path.read_bytes()).items()}


def messages(part, language):
    """Each message's texts by plural category. One without plural forms has the category None."""
    flat, grouped = texts(part, language), {}
    for key, text in flat.items():
        form = PLURAL_FORM.fullmatch(key)
        name, category = form.groups() if form and f"{form[1]}.other" in flat else (key, None)
        grouped.setdefault(name, {})[category] = text
    return grouped


def placeholders(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name}


@pytest.mark.parametrize("part", PARTS)
@pytest.mark.parametrize("language", FOLDERS)
def test_a_language_has_the_keys_and_placeholders_of_english(language, part):
    english, translated = (
        {
            (name, *sorted(placeholders(text)))
            for name, forms in messages(part, tag).items()
            for text in forms.values()
        }
        for tag in ("en", language)
    )
    assert translated == english


@pytest.mark.parametrize("part", PARTS)
@pytest.mark.parametrize("language", FOLDERS)
def test_a_message_with_plural_forms_has_all_that_its_language_needs(language, part):
    needed = {"other", *map(Locale.parse(language, sep="-").plural_form, range(1000))}
    for name, forms in messages(part, language).items():
        if list(forms) != [None]:
            assert None not in forms and needed <= forms.keys(), name
            assert "count" in placeholders(forms["other"]), name


@pytest.fixture
def with_more_languages(tmp_path, monkeypatch):
    """A copy of the client's files, with a Polish and two Portuguese folders added."""
    for folder in ("web", "locales"):
        shutil.copytree(CLIENT / folder, tmp_path / folder)
    for tag in ("pl", "pt", "pt-BR"):
        shutil.copytree(CLIENT / "locales/en", tmp_path / "locales" / tag, dirs_exist_ok=True)
    forms = {"one": "karta", "few": "karty", "many": "kart", "other": "karty"}
    cards = {f"cards.{category}": "{count} " + word for category, word in forms.items()}
    (tmp_path / "locales/pl/shared.json").write_text(json.dumps(cards))
    monkeypatch.setattr("pyramid_race_client.terminal.language.LOCALES", tmp_path / "locales")
    return tmp_path


def test_a_count_takes_the_plural_form_of_its_language(with_more_languages):
    said = [Words("pl")("cards", count=count) for count in (1, 2, 5, 12, 22)]
    assert said == ["1 karta", "2 karty", "5 kart", "12 kart", "22 karty"]


@pytest.mark.parametrize(
    ("name", "language"),
    [("pl_PL.UTF-8", "pl"), ("Polish_Poland", "pl"), ("pt_BR.UTF-8", "pt-BR"), ("pt_AO", "pt")],
)
def test_an_added_folder_is_detected(with_more_languages, monkeypatch, name, language):
    monkeypatch.setenv("LANGUAGE", name)
    assert detect_language() == language


def test_an_added_folder_is_served_without_the_terminals_messages(with_more_languages):
    static = StaticFiles(with_more_languages / "web")
    served = json.loads(static.files["locales/pl.json"].body)
    assert served["cards.few"] == "{count} karty" and "language.name" in served
    assert not served.keys() & (texts("terminal", "en").keys() - texts("browser", "en").keys())
    assert b"&quot;pl&quot;: &quot;English&quot;" in static.page("/", "en", "").body


def test_the_terminal_does_not_override_a_shared_word():
    shared, own = (texts(part, "en").keys() for part in ("shared", "terminal"))
    assert not shared & own


@pytest.mark.parametrize("language", languages())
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
