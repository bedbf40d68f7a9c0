"""The handler of each request that does not go to a room."""

from pyramid_race.protocol import clubs as club_requests
from pyramid_race.protocol import requests
from pyramid_race_server.sessions.handlers import admin, clubs, daily, identity, queries, rooms
from pyramid_race_server.sessions.session import Handler

HANDLERS: dict[type, Handler] = {
    requests.Hello: identity.hello,
    requests.Ping: queries.ping,
    requests.Rename: identity.rename,
    requests.Mute: identity.mute,
    requests.GetLinkCode: identity.get_link_code,
    requests.Adopt: identity.adopt,
    requests.GetRecoveryKey: identity.get_recovery_key,
    requests.SignOut: identity.sign_out,
    requests.Forget: identity.forget,
    requests.Create: rooms.create,
    requests.Join: rooms.join,
    requests.Leave: rooms.leave,
    requests.Queue: rooms.queue,
    requests.Unqueue: rooms.unqueue,
    requests.PlayDaily: daily.play,
    requests.GetDaily: daily.summary,
    requests.Browse: queries.browse,
    requests.GetProfile: queries.profile,
    requests.GetLeaderboard: queries.leaderboard,
    requests.GetReview: queries.review,
    club_requests.KeepClub: clubs.keep,
    club_requests.GetClub: clubs.get,
    club_requests.ChangeClub: clubs.change,
    club_requests.GetHosted: clubs.hosted,
    requests.Admin: admin.admin,
}
