"""The browser client's files, read once and kept in memory."""

import gzip
import html
import json
import logging
import re
from functools import cached_property
from hashlib import sha256
from pathlib import Path

from pyramid_race_server.net.bundle import LATER, CannotBundle, bundle

log = logging.getLogger(__name__)

_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".json": "application/json",
    ".webmanifest": "application/manifest+json",
    ".svg": "image/svg+xml",
    ".png": "image/png",
}
_STYLESHEET = re.compile(r'<link rel="stylesheet" href="{{static}}(styles/[\w-]+\.css)" />\s*')
_JOINED_STYLES = "styles/joined.css"
_CSS_COMMENT = re.compile(rb"/\*.*?\*/|^ +", re.DOTALL | re.MULTILINE)
_PLACEHOLDER = re.compile(r"{{(\w+)}}")
MANIFEST = "manifest.webmanifest"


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
        self.messages = _read_messages(web_folder.parent / "locales") if web_folder else {}
        for tag, messages in self.messages.items():
            body = json.dumps(messages, ensure_ascii=False, separators=(",", ":")).encode()
            self.files[f"locales/{tag}.json"] = File(body, _TYPES[".json"])
        digest = sha256()
        for name, file in self.files.items():
            digest.update(name.encode() + b"\0" + file.body)
        self.version = digest.hexdigest()[:10]
        self._index = ""
        if index := self.files.pop("index.html", None):
            self._index = self._join_styles(index.body.decode())
            self._join_modules()
        if manifest := self.files.get(MANIFEST):
            manifest.body = manifest.body.replace(b"{{static}}", f"static/{self.version}/".encode())

    @property
    def has_page(self) -> bool:
        return bool(self._index)

    def closest_language(self, wanted: list[str]) -> str:
        """As the page itself chooses, unless its visitor has picked one."""
        tags = {tag.partition("-")[0]: tag for tag in self.messages}
        tags |= {tag.lower(): tag for tag in self.messages}
        close = (tags.get(tag) or tags.get(tag.partition("-")[0]) for tag in wanted)
        return next(filter(None, close), "en")

    def page(self, path: str, language: str, preview: str) -> File:
        """Links are relative to the page, so that the site works under any proxy's sub-path."""
        root = "../" * (path.count("/") - 1) or "./"
        static = f"{root}static/{self.version}/"
        preload = (
            f'<link rel="preload" as="fetch" crossorigin href="{static}locales/{language}.json">'
        )
        if path != "/" and LATER in self.files:
            preload += f'<link rel="modulepreload" href="{static}{LATER}">'
        names = {tag: messages["language.name"] for tag, messages in self.messages.items()}
        noscript = "".join(
            f'<p lang="{html.escape(tag)}">{html.escape(messages["noscript"])}</p>'
            for tag, messages in self.messages.items()
        )
        values = {
            "preview": preview,
            "preload": preload,
            "static": static,
            "root": root,
            "languages": html.escape(json.dumps(names)),
            "noscript": noscript,
        }
        # In one pass, since a title may itself look like a placeholder.
        text = _PLACEHOLDER.sub(lambda found: values[found[1]], self._index)
        return File(text.encode(), _TYPES[".html"])

    def _join_styles(self, index: str) -> str:
        """Returns the page with one stylesheet in place of those that it links."""
        sheets = b"".join(self.files[name].body for name in _STYLESHEET.findall(index))
        self.files[_JOINED_STYLES] = File(_CSS_COMMENT.sub(b"", sheets), _TYPES[".css"])
        link = '<link rel="stylesheet" href="{{static}}' + _JOINED_STYLES + '" />'
        return _STYLESHEET.sub("", index).replace("{{preload}}", link + "{{preload}}")

    def _join_modules(self) -> None:
        sources = {name: f.body.decode() for name, f in self.files.items() if name.endswith(".js")}
        try:
            joined = bundle(sources)
        except CannotBundle as error:
            log.warning("modules are served one by one", extra={"why": str(error)})
            return
        for name in sources:
            del self.files[name]
        self.files |= {name: File(text.encode(), _TYPES[".js"]) for name, text in joined.items()}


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
