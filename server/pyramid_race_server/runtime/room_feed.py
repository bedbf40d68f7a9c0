"""Sends the `room` message: whole, or as each viewer's excerpt with a headcount."""

from collections.abc import Mapping

from pyramid_race.protocol import updates
from pyramid_race_server.rooms import views
from pyramid_race_server.rooms.lists import LONGEST_WHOLE_IF_BRIEF, Lists
from pyramid_race_server.rooms.room import Room
from pyramid_race_server.runtime.connection import Connection, takes_whole

_Post = tuple[list[Connection], updates.RoomUpdate]


class RoomFeed:
    """Most changes leave an excerpt as it was, and it is then not sent again."""

    def __init__(self, room: Room) -> None:
        self._room = room
        self._sent: dict[str, tuple[updates.Room, updates.Headcount]] = {}

    def forget(self, viewer: str) -> None:
        self._sent.pop(viewer, None)

    def news(self, viewers: Mapping[str, Connection], lists: Lists, now: int) -> list[_Post]:
        length = lists.room_length
        if length <= LONGEST_WHOLE_IF_BRIEF and not self._sent:
            return [(list(viewers.values()), lists.room(now))]
        shared, headcount = lists.room_excerpt(now), views.headcount(self._room)
        posts: list[_Post] = []
        whole, sharing, counting = [], [], []
        for viewer, connection in viewers.items():
            if takes_whole(connection, length):
                self.forget(viewer)
                whole.append(connection)
                continue
            own = lists.own_room_excerpt(shared, viewer)
            sent_room, sent_headcount = self._sent.get(viewer, (None, None))
            self._sent[viewer] = (own, headcount)
            if headcount != sent_headcount:
                counting.append(connection)
            if own != sent_room and own is shared:
                sharing.append(connection)
            elif own != sent_room:
                posts.append(([connection], own))
        if whole:
            posts.append((whole, lists.room(now)))
        posts += [(sharing, shared), (counting, headcount)]
        return [post for post in posts if post[0]]
