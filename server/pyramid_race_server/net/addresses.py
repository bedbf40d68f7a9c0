"""Whose connection this is, which pages may open one, and the server's own address."""

from collections.abc import Iterable
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import urlsplit

import ifaddr

from pyramid_race.protocol.invites import base_url
from pyramid_race_server.settings import Settings

_WILDCARDS = ("0.0.0.0", "::")
_VIRTUAL_ADAPTERS = (
    "docker",
    "br-",
    "veth",
    "virbr",
    "vmnet",
    "vbox",
    "tun",
    "utun",
    "wg",
    "tailscale",
)


class Proxies:
    """Raises ValueError for an entry that is no address or network."""

    def __init__(self, trusted: Iterable[str]) -> None:
        self._networks = [ip_network(entry, strict=False) for entry in trusted]

    def trusts(self, peer: str) -> bool:
        address = _parse(peer)
        return address is not None and any(address in network for network in self._networks)

    def client_of(self, peer: str, forwarded_for: list[str]) -> str:
        """The nearest hop that is not one of our proxies. What lies beyond it anyone can write."""
        hops = [hop.strip() for header in forwarded_for for hop in header.split(",")]
        while hops and self.trusts(peer) and _parse(hops[-1]):
            peer = hops.pop()
        return peer


def share_of(peer: str) -> str:
    """What limits count as one address: for IPv6 the /64, all of which one subscriber holds."""
    address = _parse(peer)
    if isinstance(address, IPv6Address):
        return f"{int(address) >> 64:x}::/64"
    return str(address or peer)


def is_loopback(host: str) -> bool:
    address = _parse(host)
    return address.is_loopback if address else host == "localhost"


def origin_of(url: str) -> str:
    parts = urlsplit(base_url(url).lower())
    default_port = ":443" if parts.scheme == "https" else ":80"
    return f"{parts.scheme}://{parts.netloc.removesuffix(default_port)}"


def is_own_origin(origin: str, host: str) -> bool:
    return origin.lower() in (f"http://{host.lower()}", f"https://{host.lower()}")


def link_base(settings: Settings, port: int) -> str:
    """What the server's links start with."""
    if settings.public_url:
        return base_url(settings.public_url)
    host = settings.listen_host
    if host in _WILDCARDS:
        host = _lan_address() or "127.0.0.1"
    return http_url(host, port)


def local_url(settings: Settings, port: int) -> str:
    """Where this machine itself reaches the server."""
    host = settings.listen_host
    return http_url({"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host), port)


def http_url(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _lan_address() -> str | None:
    """The likeliest to be the home network's: on a real adapter, and 192.168 before the rest."""
    candidates = [
        (adapter.name.startswith(_VIRTUAL_ADAPTERS), not ip.ip.startswith("192.168."), ip.ip)
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str) and not ip.ip.startswith(("127.", "169.254."))
    ]
    return min(candidates, key=lambda candidate: candidate[:2])[2] if candidates else None


def _parse(text: str) -> IPv4Address | IPv6Address | None:
    try:
        address = ip_address(text)
    except ValueError:
        return None
    return (address.ipv4_mapped or address) if isinstance(address, IPv6Address) else address
