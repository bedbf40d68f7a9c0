"""Whose connection this is, which pages may open one, and the server's own address."""

import re
import socket
from collections.abc import Iterable
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import urlsplit

import ifaddr

from pyramid_race.protocol.invites import base_url
from pyramid_race_server.settings import Settings

_WILDCARDS = ("0.0.0.0", "::")
_TUNNEL = re.compile(r"^(u?tun|tap|wg|ppp)|tailscale|wireguard|wintun|vpn", re.IGNORECASE)
_VIRTUAL = re.compile(r"^(docker|br-|bridge|veth|virbr|vmnet|vbox)|virtual", re.IGNORECASE)
_PORT = re.compile(r"\[(.+)\](?::\d+)?|([\d.]+):\d+")


class Proxies:
    """Raises ValueError for an entry that is no address or network."""

    def __init__(self, trusted: Iterable[str]) -> None:
        self._networks = [ip_network(entry, strict=False) for entry in trusted]

    def trusts(self, peer: str) -> bool:
        address = _parse(peer)
        return address is not None and any(address in network for network in self._networks)

    def client_of(self, peer: str, forwarded_for: list[str]) -> str:
        """The nearest hop that is not one of our proxies. What lies beyond it anyone can write."""
        hops = [_without_port(hop.strip()) for header in forwarded_for for hop in header.split(",")]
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


def link_bases(settings: Settings, port: int) -> list[str]:
    """What the server's links start with, and then what they might start with instead."""
    if settings.public_url:
        return [base_url(settings.public_url)]
    hosts = [settings.listen_host]
    if settings.listen_host in _WILDCARDS:
        hosts = _lan_addresses() or ["127.0.0.1"]
    return [http_url(host, port) for host in hosts]


def local_url(settings: Settings, port: int) -> str:
    """Where this machine itself reaches the server."""
    host = settings.listen_host
    return http_url({"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host), port)


def http_url(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _lan_addresses() -> list[str]:
    """The likeliest to reach the people nearby comes first: the default route's, if no VPN's."""
    routed = _default_route_address()
    ranked = [
        (
            bool(_TUNNEL.search(adapter.nice_name)),  # on Windows, `name` is a GUID
            ip.ip != routed,
            bool(_VIRTUAL.search(adapter.nice_name)),
            not ip.ip.startswith("192.168."),
            ip.ip,
        )
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str) and not ip.ip.startswith(("127.", "169.254."))
    ]
    return [address for *_, address in sorted(ranked)]


def _default_route_address() -> str | None:
    """Connecting a UDP socket sends nothing: it only looks the route up."""
    try:
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
            probe.connect(("192.0.2.1", 9))  # reserved for examples, so on no real network
            return str(probe.getsockname()[0])
    except OSError:
        return None


def _without_port(hop: str) -> str:
    found = _PORT.fullmatch(hop)
    return found[1] or found[2] if found else hop


def _parse(text: str) -> IPv4Address | IPv6Address | None:
    try:
        address = ip_address(text)
    except ValueError:
        return None
    return (address.ipv4_mapped or address) if isinstance(address, IPv6Address) else address
