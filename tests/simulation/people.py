"""What people do. They go by what their own screen shows, which may be out of date."""

from pyramid_race.cards import CARDS
from pyramid_race.deals import random_hex
from pyramid_race.protocol import clubs, requests
from pyramid_race.protocol.options import Changes
from pyramid_race.rules import ALL_RULES
from tests.simulation.node import winnable_deck
from tests.simulation.tab import Tab

ADMIN_SECRET = "open sesame"


class Person:
    def __init__(self, world, name, invites):
        self.name, self.invites = name, invites
        self.clubs = []
        self.bot = world.chance(0.1)
        self.token = None
        self.tabs = []
        self.open_tab(world)

    def open_tab(self, world, screen=False):
        self.tabs.append(tab := Tab(world, self, screen))
        return tab


def act(world, tab):
    conversation = tab.conversation
    view, own = conversation.view, conversation.own
    if conversation.welcome is None or tab.asking > 1:
        return
    if tab.screen:
        _show(world, tab, view)
    elif view and view.room.kind == "quick" and world.chance(0.05):
        _queue_in_a_new_tab(world, tab)
    elif view and world.excerpts and world.chance(0.08):
        world.random.choice((_get_table, _follow, _follow, _open_screen))(world, tab)
    elif view and world.events and world.chance(0.15 if view.room.host == tab.player else 0.01):
        world.random.choice(_HOSTING)(world, tab)
    elif world.chance(world.whimsy):
        world.random.choice(_WHIMS if view else _WHIMS_ANYWHERE)(world, tab)
    elif own and own.status == "racing":
        _race(world, tab, own)
    elif tab.asking:
        return
    elif view is None:
        _find_a_race(world, tab)
    elif view.room.phase in ("lobby", "results"):
        _between_races(world, tab, view)


def _options(world):
    choice, rules = world.random.choice, world.random.choice(ALL_RULES)
    public = world.chance(0.15)
    dealing = choice(({}, {}, {"seed": None}, {"seed": random_hex(world.random)}, None))
    formats = ({}, {"teams": choice((2, 2, 3))}, {"format": "knockout"})
    return Changes(
        goal=rules.goal,
        turn=rules.turn,
        stock=rules.stock,
        redeals=rules.redeals,
        players=choice((2, 3, 8, 8) if world.events or world.excerpts else (1, 2, 2, 3, 3, 8)),
        time_limit=choice((30, 300) if world.whole_games else (1, 1.5, 3, 10)),
        countdown=choice((0, 0, 0.1, 0.5)),
        finish_window=choice((None, 0, 0.3, 2)),
        rank_by=choice(("time", "moves", "stock")),
        undo=world.chance(0.3),
        spectate=choice(("guarded", "off") if public else ("open", "guarded", "off")),
        winnable=world.chance(0.7),
        rounds=choice((1, 2, 2, 3, 4) if world.events else (1, 1, 1, 2, 3)),
        retry=world.chance(0.3),
        hints=world.chance(0.1),
        start_by=choice(("ready", "ready", "host")),
        title=choice((None, None, "Friday")),
        **{"teams": 0, "format": "points"} | (choice(formats) if world.events else {}),
        credit=world.chance(0.5),
        public=public,
        **({"deck": " ".join(winnable_deck(world, rules))} if dealing is None else dealing),
    )


def _find_a_race(world, tab):
    conversation, invites = tab.conversation, tab.person.invites
    if invites and world.breakage.is_unwritable(invites[-1]) and world.chance(0.5):
        invites.clear()  # they give up on that room
    if conversation.queued:
        if world.chance(0.02):
            tab.ask(requests.Queue(bots=True) if world.chance(0.5) else requests.Unqueue())
    elif conversation.removed and conversation.removed.reason == "replaced" and world.chance(0.7):
        tab.close()
    elif world.chance(world.public_play) and not tab.person.bot:
        _play_in_public(world, tab)
    elif invites and world.chance(0.95):
        tab.join(invites[-1], watch=world.chance(0.2))
    elif not any(other.asking for other in world.tabs) or world.chance(0.1):
        _create(world, tab)


def _create(world, tab, ghosts=None):
    def share_invite(_):
        if tab.conversation.view:
            tab.person.invites.append(tab.conversation.view.room.code)

    tab.ask(requests.Create(_options(world), world.chance(0.1), ghosts), share_invite)


def _play_in_public(world, tab):
    tab.ask(requests.PlayDaily() if world.chance(0.25) else requests.Queue())


def _between_races(world, tab, view):
    room, host = view.room, view.room.host == tab.player
    if room.kind == "daily" or (room.kind == "quick" and world.chance(0.5)):
        if room.phase == "results":
            tab.ask(requests.Leave())
    elif host and world.events and not room.club and world.chance(0.1):
        _keep_club(world, tab)
    elif host and view.watchers.waiting and world.chance(0.3):
        tab.ask(requests.AddSeats())
    elif room.series and not room.series.winner:
        if host or view.you.seat:
            tab.ask(requests.Start() if host else requests.Ready())
    elif host and world.chance(0.3):
        tab.ask(requests.Configure(_options(world)))
    elif view.race and room.phase == "results" and world.chance(0.15):
        tab.ask(requests.Rematch(view.race.id, same_deal=host and world.chance(0.3)))
    elif host and room.seats and world.chance(0.8):
        tab.ask(requests.Start())
    elif view.you.seat:
        if not any(member.ready for member in room.seats if member.player == tab.player):
            tab.ask(requests.Ready())
    elif not view.you.waiting and (not room.seats or world.chance(0.1)):
        tab.ask(requests.Sit())


def _race(world, tab, own):
    whole = world.whole_games
    if world.chance(0.005 if whole else 0.35):
        tab.ask(requests.Resign(own.race))
        return
    if tab.conversation.view.race.options.hints and world.chance(0.05):
        tab.ask(requests.GetHint(own.race))
    line = world.wins.get((tuple(own.cards[:28]), own.game.rules), ())
    played = own.moves + [request.move for request in own.unanswered]
    for _ in range(world.between(4, 24) if whole else world.between(1, 3)):
        if len(played) - len(own.moves) > 30:
            return
        move, check = _next_move(world, own, line, played)
        if move is None:
            if not own.unanswered:
                tab.ask(requests.Resign(own.race))
            return
        tab.play(move, check)
        played.append(move)


def _next_move(world, own, line, played):
    """With whether the client is to check it. It is None for a racer who has none."""
    game, whole = own.game, world.whole_games
    restarts = [at for at, move in enumerate(played, 1) if move == "restart"]
    this_try = played[max(restarts, default=0) :]
    if world.chance(0.003 if whole else 0.03):
        wrong = (*CARDS[-8:], "undo", "undo", "redeal", "restart", "Qs+Ah", "?")
        return world.random.choice(wrong), False
    if game.retry and this_try and not restarts and world.chance(0.01 if whole else 0.15):
        return "restart", False
    if line[: len(this_try)] == this_try and len(line) > len(this_try):
        return line[len(this_try)], False
    if game.undo and game.moves and world.chance(0.03 if whole else 0.1):
        return "undo", False
    if game.moves != len(played):
        return None, False
    if legal := game.legal_moves():
        return legal[0] if world.chance(0.7) else world.random.choice(legal), True
    return "restart" if game.retry and not restarts and not own.unanswered else None, False


def _show(world, tab, view):
    """A screen also tries what only a person may do."""
    if view is None or world.chance(0.03):
        tab.close()
    elif world.chance(0.5):
        asks_too_much = _asks(lambda world, tab: requests.Sit())
        world.random.choice((_get_table, _get_table, _follow, asks_too_much))(world, tab)


def _open_screen(world, tab):
    if not any(each.screen for each in world.tabs):
        world.seen["screens"] += 1
        tab.person.open_tab(world, screen=True).join(tab.conversation.view.room.code)


def _get_table(world, tab):
    tab.ask(requests.GetTable(world.between(0, 1), 5, world.random.choice(("", "", "p"))))


def _follow(world, tab):
    player = _someone(world, tab) if world.chance(0.8) else None
    tab.ask(requests.Follow(player), lambda _: world.witness.followed(tab, player))


def _join_any(world, tab):
    if invites := world.random.choice(world.parties):
        tab.join(world.random.choice(invites))


def _keep_club(world, tab):
    tab.ask(clubs.KeepClub("Chess club"), lambda club: tab.person.clubs.append(club.id))


def _change_club(world, tab):
    def share_invite(club):
        if action == "replace_link":
            tab.person.invites.append(club.code)

    action = world.random.choice(_CLUB_ACTIONS)
    if club := tab.conversation.view.room.club or next(iter(tab.person.clubs), None):
        member, into = world.between(1, 3), world.between(1, 3)
        report = world.random.choice([*world.finished_races, "none"])
        player = _someone(world, tab)
        tab.ask(
            clubs.ChangeClub(club, action, "Go club", player, report, member, into), share_invite
        )


def _someone(world, tab):
    code = tab.conversation.view.room.code
    views = [view for each in world.tabs if (view := each.conversation.view)]
    members = [
        m for v in views if v.room.code == code for m in (*v.room.seats, *v.watchers.members)
    ]
    return world.random.choice(members).player if members else tab.player


def _race_id(tab):
    race = tab.conversation.view.race
    return race.id if race else "none"


def _kick(world, tab):
    world.kicked.add(player := _someone(world, tab))
    tab.ask(requests.Kick(player))


def _race_ghosts(world, tab):
    if world.finished_races:
        _create(world, tab, world.random.choice(list(world.finished_races)))


def _second_tab(world, tab):
    world.seen["fault: second tab"] += 1
    code = tab.conversation.view.room.code
    tab.person.open_tab(world).join(code)
    if world.chance(0.5):
        tab.close()  # a reload


def _queue_in_a_new_tab(world, tab):
    if len(tab.person.tabs) < 3:
        world.seen["queued in a new tab"] += 1
        tab.person.open_tab(world).ask(requests.Queue())
    if world.chance(0.5):
        tab.close()


def _operate(world, tab):
    if world.chance(0.7):
        tab.ask(requests.Admin(ADMIN_SECRET, "close", tab.conversation.view.room.code))
    else:
        tab.ask(requests.Admin(ADMIN_SECRET, "ban", _someone(world, tab)))


def _asks(make_request):
    return lambda world, tab: tab.ask(make_request(world, tab))


_CLUB_ACTIONS = (
    *("add_host", "add_host", "add_host", "remove_host", "remove_host", "new_season", "new_season"),
    *("rename", "strike", "restore", "merge", "separate", "replace_link", "delete"),
)
_HOSTING = (
    *(_change_club,) * 6,
    *(_open_screen, _get_table),
    lambda world, tab: world.chance(0.3) and world.add_person(),
    *(_asks(lambda world, tab: requests.MakeHost(_someone(world, tab))),) * 2,
    _asks(lambda world, tab: requests.Pause(world.chance(0.5))),
    _asks(lambda world, tab: requests.SetTeam(_someone(world, tab), world.between(1, 3))),
    _asks(lambda world, tab: requests.ShuffleTeams()),
    _asks(lambda world, tab: requests.AddBot()),
    _asks(lambda world, tab: clubs.GetHosted()),
)
_WHIMS_ANYWHERE = (
    _create,
    _race_ghosts,
    _asks(lambda world, tab: requests.Rename(f"Name {world.between(0, 99)}")),
    _asks(lambda world, tab: requests.Browse(world.chance(0.7))),
    _asks(lambda world, tab: requests.GetDaily()),
    _join_any,
)
_WHIMS = (
    *_WHIMS_ANYWHERE,
    *(_open_screen, _get_table),
    _asks(lambda world, tab: requests.MakeHost(_someone(world, tab))),
    _asks(lambda world, tab: requests.Stop(_race_id(tab), play_out=True)),
    *(_kick, _second_tab, _second_tab, _second_tab),
    lambda world, tab: world.chance(0.3) and _operate(world, tab),
    lambda world, tab: world.chance(0.3) and tab.ask(requests.Forget()),
    lambda world, tab: world.chance(0.5) and tab.close(),
    lambda world, tab: world.chance(0.3) and _play_in_public(world, tab),
    lambda world, tab: world.add_person(),
    _asks(lambda world, tab: requests.Leave()),
    _asks(lambda world, tab: requests.Sit()),
    _asks(lambda world, tab: requests.Stand()),
    _asks(lambda world, tab: requests.Ready(world.chance(0.5))),
    _asks(lambda world, tab: requests.Start()),
    _asks(lambda world, tab: requests.AddBot()),
    _asks(lambda world, tab: requests.AddBot()),
    _asks(lambda world, tab: requests.Stop(_race_id(tab))),
    _asks(lambda world, tab: requests.Stop(_race_id(tab))),
    _asks(lambda world, tab: requests.Resign(_race_id(tab))),
    _asks(lambda world, tab: requests.Rematch(_race_id(tab), world.chance(0.3))),
    _asks(lambda world, tab: requests.Configure(Changes(players=world.between(1, 3)))),
    _asks(lambda world, tab: requests.Moderate(world.chance(0.3), world.chance(0.8))),
    _asks(lambda world, tab: requests.ReplaceName(_someone(world, tab), "Alias")),
    _asks(lambda world, tab: requests.Say(_race_id(tab))),
    _asks(lambda world, tab: requests.Say(_race_id(tab))),
)
