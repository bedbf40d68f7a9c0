"""The async SDK. docs/sdk.md is its guide; these names are public."""

from pyramid_race.protocol.errors import Denied
from pyramid_race_client.sdk.client import Client
from pyramid_race_client.sdk.conversation import Disconnected
from pyramid_race_client.sdk.view import View

__all__ = ["Client", "Denied", "Disconnected", "View"]
