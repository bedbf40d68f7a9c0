"""The base of every message from the server."""

from msgspec import Struct

from pyramid_race.protocol.requests import snake_case


class Message(
    Struct, frozen=True, kw_only=True, omit_defaults=True, tag_field="type", tag=snake_case
):
    """A field with a default is left out of the frame while it has that value."""
