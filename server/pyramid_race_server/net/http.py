"""Everything that is served over plain HTTP."""

import asyncio
import io
import logging
import re
from collections.abc import Callable
from email.utils import formatdate
from functools import partial
from hmac import compare_digest
from http import HTTPStatus
from urllib.parse import parse_qsl, quote, unquote

import msgspec
from websockets.datastructures import Headers
from websockets.http11 import Request, Response

from pyramid_race.protocol.errors import Code, Denied
from pyramid_race.protocol.invites import CODE_LENGTH, clean_code, invite_url
from pyramid_race_server.net import reports
from pyramid_race_server.net.addresses import is_loopback
from pyramid_race_server.net.downloads import Build, Downloads
from pyramid_race_server.net.previews import PICTURE, Previews
from pyramid_race_server.net.static import MANIFEST, File, StaticFiles
from pyramid_race_server.runtime.router import RoomRouter
from pyramid_race_server.services import Services
from pyramid_race_server.sessions.handlers import queries

log = logging.getLogger(__name__)

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; manifest-src 'self'; base-uri 'self'; form-action 'none'; "
    "frame-ancestors 'none'"
)
_PAGE = re.compile(r"/|/(r|races|reports|clubs)/([^/.]{1,64})/?")
_FOR_EVER = "public, max-age=31536000, immutable"
_STATUS_OF: dict[str, HTTPStatus] = {
    **{code: HTTPStatus.NOT_FOUND for code in Code if code.startswith("no_such_")},
    Code.TOO_FAST: HTTPStatus.TOO_MANY_REQUESTS,
    Code.SEALED: HTTPStatus.FORBIDDEN,
}
_FORWARDING_HEADERS = ("X-Forwarded-For", "Forwarded", "X-Real-IP")


class HttpRoutes:
    def __init__(
        self,
        services: Services,
        site: StaticFiles,
        router: RoomRouter,
        is_ready: Callable[[], bool],
    ) -> None:
        self._downloads = Downloads(services)
        self._previews = Previews(services, router)
        self._services = services
        self._site = site
        self._is_ready = is_ready

    async def respond(self, request: Request, peer: str, address: str) -> Response:
        """`peer` is the socket's other end, and `address` whom the limits count."""
        if request.method not in ("GET", "HEAD"):
            response = plain(HTTPStatus.METHOD_NOT_ALLOWED, "Only GET and HEAD are served.")
            response.headers["Allow"] = "GET, HEAD"
            return response
        try:
            response = await self._route(request, peer, address)
        except Denied as denied:
            response = plain(
                _STATUS_OF.get(denied.code, HTTPStatus.SERVICE_UNAVAILABLE), denied.message
            )
        except Exception:
            log.exception("page failed")
            response = plain(HTTPStatus.INTERNAL_SERVER_ERROR, "The server failed at that.")
        if response.status_code == HTTPStatus.OK and "*" in request.headers.get_all(
            "If-None-Match"
        ):
            unchanged = HTTPStatus.NOT_MODIFIED
            return Response(unchanged.value, unchanged.phrase, response.headers)
        if request.method == "HEAD":
            response.body = b""
        return response

    async def _route(self, request: Request, peer: str, address: str) -> Response:
        path, _, query = request.path.partition("?")
        if path == "/healthz":
            if self._is_ready():
                return plain(HTTPStatus.OK, "ok")
            return plain(HTTPStatus.SERVICE_UNAVAILABLE, "not ready")
        if path == "/metrics" and self._may_read_metrics(request, peer):
            body = self._services.metrics.render()
            return _file(request, File(body, "text/plain; version=0.0.4; charset=utf-8"))
        if found := re.fullmatch(r"/races/(\w{1,64})\.json", path):
            return await self._download(request, address, partial(self._record, found[1]))
        if found := re.fullmatch(r"/(reports|clubs)/([\w-]{1,64})\.(json|csv)", path):
            kind, key, suffix = found.groups()
            arguments = dict(parse_qsl(query))
            build = partial(reports.download, self._services, kind, key, suffix, arguments)
            return await self._download(request, address, build)
        if found := re.fullmatch(r"/r/([^/]{1,64})/qr\.svg", path):
            return await self._qr_code(request, clean_code(unquote(found[1])), address)
        if (found := re.fullmatch(r"/static/(\w+)/(.+)", path)) and found[2] in self._site.files:
            # A page from before an upgrade asks for an older version: it gets today's, uncached.
            cache = _FOR_EVER if found[1] == self._site.version else "no-store"
            return _file(request, self._site.files[found[2]], cache)
        if path == f"/{MANIFEST}" and MANIFEST in self._site.files:
            # Its address is the installed app's identity, so it holds no version.
            return _file(request, self._site.files[MANIFEST], "no-cache")
        if (found := _PAGE.fullmatch(path)) and self._site.has_page:
            return await self._page(request, found, address)
        return _not_found()

    async def _page(self, request: Request, path: re.Match[str], address: str) -> Response:
        site, (kind, key) = self._site, path.groups("")
        language = site.closest_language(_accepted(request, "Accept-Language"))
        words = site.messages["en"] | site.messages[language]
        preview = await self._previews.of(kind, unquote(key), address, words)
        picture = f"{self._services.base_url}/static/{site.version}/{PICTURE}"
        page = site.page(path[0], language, preview.as_html(picture))
        return _file(request, page, "private, no-cache")

    def _may_read_metrics(self, request: Request, peer: str) -> bool:
        if token := self._services.settings.metrics_token:
            given = ",".join(request.headers.get_all("Authorization"))
            return compare_digest(given.encode(errors="replace"), f"Bearer {token}".encode())
        return is_loopback(peer) and not any(
            name in request.headers for name in _FORWARDING_HEADERS
        )

    async def _download(self, request: Request, address: str, build: Build) -> Response:
        file = await self._downloads.get(request, address, build, gzip=_accepts_gzip(request))
        return _file(request, file)

    def _record(self, race: str) -> File:
        record = queries.read_record(self._services, race)
        return File(msgspec.json.encode(record), "application/json")

    async def _qr_code(self, request: Request, code: str, address: str) -> Response:
        """Drawn for any well-formed code, so that it tells nobody which rooms exist."""
        if len(code) != CODE_LENGTH or not code.isascii():
            return _not_found()
        await self._downloads.count(request, address)
        svg = await asyncio.to_thread(_draw_qr, invite_url(self._services.base_url, code))
        return _file(request, File(svg, "image/svg+xml"), "private, max-age=300")


def plain(status: HTTPStatus, text: str) -> Response:
    return _response(status, f"{text}\n".encode(), "text/plain; charset=utf-8", "no-store")


def _not_found() -> Response:
    return plain(HTTPStatus.NOT_FOUND, "There is no such page.")


def _draw_qr(text: str) -> bytes:
    import segno

    svg = io.BytesIO()
    segno.make(text, micro=False).save(svg, kind="svg", border=2, light="#fff", omitsize=True)
    return svg.getvalue()


def _accepted(request: Request, header: str) -> list[str]:
    """What an Accept header names, best first, without what it refuses by `q=0`."""
    weights = {}
    for entry in ",".join(request.headers.get_all(header)).lower().split(","):
        name, _, parameters = entry.partition(";")
        weight = re.search(r"q=([01](\.\d*)?)", parameters)
        weights[name.strip()] = float(weight[1]) if weight else 1
    return sorted(filter(weights.get, weights), key=lambda name: -weights[name])


def _accepts_gzip(request: Request) -> bool:
    return "gzip" in _accepted(request, "Accept-Encoding")


def _file(request: Request, file: File, cache: str = "no-store") -> Response:
    packed_already = file.content_type == "image/png"
    compress = not packed_already and _accepts_gzip(request)
    response = _response(
        HTTPStatus.OK, file.gzipped if compress else file.body, file.content_type, cache
    )
    response.headers["Vary"] = "Accept-Encoding"
    if file.save_as:
        name = quote(file.save_as, safe="")
        response.headers["Content-Disposition"] = f"attachment; filename*=UTF-8''{name}"
    if compress:
        response.headers["Content-Encoding"] = "gzip"
    return response


def _response(status: HTTPStatus, body: bytes, content_type: str, cache: str) -> Response:
    headers = {
        "Date": formatdate(usegmt=True),
        "Connection": "close",
        "Content-Length": str(len(body)),
        "Content-Type": content_type,
        "Cache-Control": cache,
        "Content-Security-Policy": _POLICY,
        "Referrer-Policy": "no-referrer",  # an address holds an invite or a record's id
        "X-Content-Type-Options": "nosniff",
    }
    return Response(status.value, status.phrase, Headers(headers), body)
