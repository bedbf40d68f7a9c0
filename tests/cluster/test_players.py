"""Identity, quick match, the public list and the daily deal, with players on different nodes."""

from tests.server.test_identity import *  # noqa: F403

del test_the_room_outlasts_a_restart_and_is_stored_only_for_people_with_sync  # noqa: F821
