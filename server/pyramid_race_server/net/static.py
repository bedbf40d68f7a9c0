"""The browser client's files, read once and kept in memory."""

import gzip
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
    def __init__(self, body: bytes, content_type: str) -> None:
        self.body = body
        self.content_type = content_type

    @cached_property
    def gzipped(self) -> bytes:
        return gzip.compress(self.body, mtime=0)


class StaticFiles:
    """Files are found in a table made at start, so no request's path ever reaches the disk."""

    def __init__(self, folder: Path | None) -> None:
        paths = sorted(folder.rglob("*")) if folder else []
        self.files = {
            path.relative_to(folder).as_posix(): File(path.read_bytes(), _TYPES[path.suffix])
            for path in paths
            if folder and path.suffix in _TYPES and path.is_file()
        }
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
        text = index.body.decode()
        for name, value in (("preload", preload), ("static", static), ("root", root)):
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
