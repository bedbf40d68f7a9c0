"""What the terminal says, in the user's language."""

import json
import locale
import os
import re
from importlib.resources import files

LANGUAGES = ("en", "tr")


def detect_language() -> str:
    """The locale's language if we speak it, else English."""
    names = [os.environ.get(name) for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")]
    chosen = next(filter(None, names), None) or locale.getlocale()[0] or ""
    return "tr" if re.match(r"tr(?![a-z])|turkish", chosen, re.IGNORECASE) else "en"


class Words:
    """The words shared with the browser client, and the terminal's own."""

    def __init__(self, language: str) -> None:
        package = files("pyramid_race_client")
        self._texts: dict[str, str] = {}
        for stem in ("web/words/shared", "terminal/words/terminal"):
            self._texts |= json.loads(package.joinpath(f"{stem}.{language}.json").read_bytes())

    def __call__(self, key: str, **values: object) -> str:
        if key not in self._texts and "count" in values:
            key += ".one" if values["count"] == 1 else ".other"
        return self._texts[key].format(**values)

    def __contains__(self, key: str) -> bool:
        return key in self._texts

    def error(self, code: str) -> str:
        """A newer server may send a code that we have no words for."""
        return self._texts.get(f"error.{code}", self._texts["error.unknown"])
