"""What people do. They go by what their own screen shows, which may be out of date."""

from pyramid_race.cards import CARDS
from pyramid_race.deals import random_hex
from pyramid_race.protocol import requests
from pyramid_race.protocol.options import Changes
from pyramid_race.rules import ALL_RULES
from tests.simulation.node import winnable_deck
from tests.simulation.tab import Tab

ADMIN_SECRET = "open sesame"


class Person:
    def __init__(self, world, name):
        self.name = name
        self.bot = world.chance(0.1)
        self.token = None
        self.tabs = []
        self.open_tab(world)

    def open_tab(self, world):
        self.tabs.append(Tab(world, self))


def act(world, tab):
    conversation = tab.conversation
    view, own = conversation.view, conversation.own
    if conversation.welcome is None or tab.asking > 1:
        return
    if world.chance(world.whimsy):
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
    return Changes(
        goal=rules.goal,
        turn=rules.turn,
        stock=rules.stock,
        redeals=rules.redeals,
        players=choice((1, 2, 2, 3, 3, 8)),
        time_limit=choice((30, 300) if world.whole_games else (1, 1, 1.5, 3)),
        countdown=choice((0, 0, 0.1, 0.5)),
        finish_window=choice((None, 0, 0.3, 2)),
        rank_by=choice(("time", "moves", "stock")),
        undo=world.chance(0.3),
        spectate=choice(("guarded", "off") if public else ("open", "guarded", "off")),
        winnable=world.chance(0.7),
        rounds=choice((1, 1, 1, 2, 3)),
        credit=world.chance(0.5),
        public=public,
        **({"deck": " ".join(winnable_deck(world, rules))} if dealing is None else dealing),
    )


def _find_a_race(world, tab):
    conversation = tab.conversation
    if conversation.queued:
        if world.chance(0.02):
            tab.ask(requests.Queue(bots=True) if world.chance(0.5) else requests.Unqueue())
    elif conversation.removed and conversation.removed.reason == "replaced" and world.chance(0.7):
        tab.close()
    elif world.chance(world.public_play) and not tab.person.bot:
        _play_in_public(world, tab)
    elif world.invites and world.chance(0.95):
        tab.join(world.invites[-1], watch=world.chance(0.2))
    elif not any(other.asking for other in world.tabs) or world.chance(0.1):
        _create(world, tab)


def _create(world, tab, ghosts=None):
    def share_invite(_):
        if tab.conversation.view:
            world.invites.append(tab.conversation.view.room.code)

    tab.ask(requests.Create(_options(world), world.chance(0.1), ghosts), share_invite)


def _play_in_public(world, tab):
    tab.ask(requests.PlayDaily() if world.chance(0.25) else requests.Queue())


def _between_races(world, tab, view):
    room, host = view.room, view.room.host == tab.player
    if room.kind == "daily" or (room.kind == "quick" and world.chance(0.5)):
        if room.phase == "results":
            tab.ask(requests.Leave())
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
    if world.chance(0.01 if world.whole_games else 0.35):
        tab.ask(requests.Resign(own.race))
        return
    line = world.wins.get((tuple(own.cards[:28]), own.game.rules), ())
    for _ in range(world.between(1, 12 if world.whole_games else 3)):
        played = own.moves + [request.move for request in own.unanswered]
        if len(own.unanswered) > 20:
            return
        if world.chance(0.03) and not (line and world.whole_games and world.chance(0.9)):
            tab.play(
                world.random.choice((*CARDS[-8:], "undo", "undo", "redeal", "Qs+Ah", "?")), False
            )
        elif line[: len(played)] == played and len(line) > len(played):
            tab.play(line[len(played)], False)
        elif own.game.undo and own.game.moves and world.chance(0.1):
            tab.play("undo", False)
        elif own.game.moves == len(played) and (legal := own.game.legal_moves()):
            tab.play(legal[0] if world.chance(0.7) else world.random.choice(legal), True)
        elif not own.unanswered:
            tab.ask(requests.Resign(own.race))
            return


def _someone(world, tab):
    view = tab.conversation.view
    members = [*view.room.seats, *view.watchers.members]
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
    tab.person.open_tab(world)
    tab.person.tabs[-1].join(code)
    if world.chance(0.5):
        tab.close()  # a reload


def _operate(world, tab):
    if world.chance(0.7):
        tab.ask(requests.Admin(ADMIN_SECRET, "close", tab.conversation.view.room.code))
    else:
        tab.ask(requests.Admin(ADMIN_SECRET, "ban", _someone(world, tab)))


def _asks(make_request):
    return lambda world, tab: tab.ask(make_request(world, tab))


_WHIMS_ANYWHERE = (
    _create,
    _race_ghosts,
    _asks(lambda world, tab: requests.Rename(f"Name {world.between(0, 99)}")),
    _asks(lambda world, tab: requests.Browse(world.chance(0.7))),
    _asks(lambda world, tab: requests.GetDaily()),
    lambda world, tab: world.invites and tab.join(world.random.choice(world.invites)),
)
_WHIMS = (
    *_WHIMS_ANYWHERE,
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
