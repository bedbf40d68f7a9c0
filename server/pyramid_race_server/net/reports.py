"""Reports and club tables over HTTP. `kind` is "reports" or "clubs", as in the path."""

from pyramid_race.protocol.errors import Code, Denied
from pyramid_race_server.net.static import File
from pyramid_race_server.services import Services


async def download(
    services: Services, kind: str, key: str, suffix: str, query: dict[str, str], address: str
) -> File:
    """`suffix` is "json" or "csv". Raises Denied."""
    raise Denied(Code.NO_SUCH_RACE, "there is no such page")


async def title(services: Services, kind: str, key: str) -> str | None:
    """What a link to the page is called in a chat app, or None if there is no such page."""
    return None
