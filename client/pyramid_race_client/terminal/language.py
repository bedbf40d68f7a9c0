"""What the terminal says, in the user's language. Each folder of `locales/` is a language."""

import json
import locale
import os
import re
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from babel import Locale

LOCALES = files("pyramid_race_client") / "locales"


def languages() -> list[str]:
    """BCP 47 tags, such as `tr` or `pt-BR`."""
    return sorted(
        folder.name for folder in LOCALES.iterdir() if (folder / "terminal.json").is_file()
    )


def detect_language() -> str:
    """The language that is closest to the system's locale, or English if none is close."""
    names = [os.environ.get(name) for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")]
    chosen = next(filter(None, names), None) or locale.getlocale()[0] or ""
    wanted = re.split("[:.@]", chosen)[0].replace("_", "-").lower()
    base, known = wanted.partition("-")[0], languages()
    close = [tag for tag in known if tag.lower() == wanted]
    close += [tag for tag in known if tag.partition("-")[0] == base]
    if len(base) > 3:  # Windows spells the language out, as in Turkish_Türkiye
        close += [tag for tag in known if _cldr(tag).get_language_name("en") == base.title()]
    return close[0] if close else "en"


class Words:
    """The messages shared with the browser client, and the terminal's own."""

    def __init__(self, language: str) -> None:
        self._language = language
        self._texts: dict[str, str] = {}
        for file in (LOCALES / language).iterdir():
            if file.name.startswith(("shared.", "terminal.")):
                self._texts |= json.loads(file.read_bytes())

    def __call__(self, key: str, **values: Any) -> str:
        """A message with plural forms takes the one for the CLDR category of `count`."""
        if key not in self._texts and "count" in values:
            form = f"{key}.{_cldr(self._language).plural_form(values['count'])}"
            key = form if form in self._texts else f"{key}.other"
        return self._texts[key].format(**values)

    def __contains__(self, key: str) -> bool:
        return key in self._texts

    def number(self, number: int) -> str:
        """With the language's separator between thousands."""
        if number < 1000:
            return str(number)
        from babel.numbers import format_decimal

        return format_decimal(number, locale=_cldr(self._language))

    def error(self, code: str) -> str:
        """A newer server may send a code that we have no words for."""
        return self._texts.get(f"error.{code}", self._texts["error.unknown"])


@cache
def _cldr(language: str) -> "Locale":
    from babel import Locale  # imported on first use, to keep it out of start-up

    return Locale.parse(language, sep="-")
