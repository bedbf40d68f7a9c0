"""The browser client's files, read once and kept in memory."""

import gzip
import html
import json
import posixpath
import re
from functools import cached_property
from hashlib import sha256
from pathlib import Path

_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".json": "application/json",
    ".webmanifest": "application/manifest+json",
    ".svg": "image/svg+xml",
    ".png": "image/png",
}
_IMPORT = re.compile(
    rb"""^(?:import|export)\b(?:[^;'"(=]*\bfrom)?\s*["'](\.[^"']+)["']""", re.MULTILINE
)


class File:
    """With `save_as`, a browser saves it under that name instead of showing it."""

    def __init__(self, body: bytes, content_type: str, save_as: str = "") -> None:
        self.save_as = save_as
        self.body = body
        self.content_type = content_type

    @cached_property
    def gzipped(self) -> bytes:
        return gzip.compress(self.body, mtime=0)


class StaticFiles:
    """Files are found in a table made at start, so no request's path ever reaches the disk.

    The messages come from `locales/`, beside the web folder: each folder in it is a language.
    """

    def __init__(self, web_folder: Path | None) -> None:
        paths = _served_paths(web_folder) if web_folder else {}
        self.files = {
            name: File(path.read_bytes(), _TYPES[path.suffix]) for name, path in paths.items()
        }
        self._messages = _read_messages(web_folder.parent / "locales") if web_folder else {}
        for tag, messages in self._messages.items():
            body = json.dumps(messages, ensure_ascii=False, separators=(",", ":")).encode()
            self.files[f"locales/{tag}.json"] = File(body, _TYPES[".json"])
        digest = sha256()
        for name, file in self.files.items():
            digest.update(name.encode() + b"\0" + file.body)
        self.version = digest.hexdigest()[:10]
        index = self.files.pop("index.html", None)
        # Links are relative to the page, so that the site works under any proxy's sub-path.
        self.pages = {
            depth: self._page(index, "../" * depth or "./") for depth in (0, 1, 2) if index
        }

    def _page(self, index: File, root: str) -> File:
        static = f"{root}static/{self.version}/"
        preload = "".join(
            f'<link rel="modulepreload" href="{static}{module}">'
            for module in self._modules("main.js")
        )
        names = {tag: messages["language.name"] for tag, messages in self._messages.items()}
        noscript = "".join(
            f'<p lang="{html.escape(tag)}">{html.escape(messages["noscript"])}</p>'
            for tag, messages in self._messages.items()
        )
        values = {
            "preload": preload,
            "static": static,
            "root": root,
            "languages": html.escape(json.dumps(names)),
            "noscript": noscript,
        }
        text = index.body.decode()
        for name, value in values.items():
            text = text.replace("{{" + name + "}}", value)
        return File(text.encode(), index.content_type)

    def _modules(self, entry: str) -> list[str]:
        """All that a module imports, however indirectly, so that they load in one round."""
        found = [entry] if entry in self.files else []
        for module in found:
            for target in _IMPORT.findall(self.files[module].body):
                name = posixpath.normpath(
                    posixpath.join(posixpath.dirname(module), target.decode())
                )
                if name in self.files and name not in found:
                    found.append(name)
        return found


def _served_paths(web_folder: Path) -> dict[str, Path]:
    """The files to serve, by their names in a URL."""
    paths = {path.relative_to(web_folder).as_posix(): path for path in web_folder.rglob("*")}
    return {
        name: path
        for name, path in sorted(paths.items())
        if path.suffix in _TYPES and path.is_file()
    }


def _read_messages(locales: Path) -> dict[str, dict[str, str]]:
    """By language: all of its files joined, but for the terminal's."""
    messages: dict[str, dict[str, str]] = {}
    for path in sorted(locales.glob("*/*.json")):
        if not path.name.startswith("terminal."):
            messages.setdefault(path.parent.name, {}).update(json.loads(path.read_bytes()))
    return messages
