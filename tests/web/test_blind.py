"""In blind play nothing that is yet to be found out reaches any screen, the umpire's included."""

from tableumpire.rules.engine.commands import Act, Answer, Drag, Redo, Undo
from tests.rules.stealth.tables import box, patroller, post, raider, scenario

HUT = box("hut", "building", 38, 6, 46, 8)
ADDRESSES = (
    "view",
    "measure?from=Fox",
    "measure?from=Rover&to=Fox",
    "danger?piece=Fox",
    "replay/0",
    "replay/2",
)


def sent(dashboard, screen, route, lurker_at, **options):
    rover = patroller(24, 4, route=route, to=route[1])
    lurker = post(*lurker_at, 270, "Lurker", secret=True)
    dashboard.umpire.start(scenario(raider(9, 27), rover, post(44, 30), lurker, terrain=[HUT], **options))
    for tap in (Act(action="start"), Drag(piece="Fox", to=(9, 22))):
        dashboard.umpire.live.tap(tap)
    view, *others = (screen.get(f"/api/{address}").json for address in ADDRESSES)
    return view["game"], view["log"], view["log_length"], others


def test_other_routes_decoys_and_hiding_places_send_the_same(dashboard, umpire):
    def both(**options):
        return (
            sent(dashboard, umpire, (1, 2), (44, 5), contacts=True, decoys=0, **options),
            sent(dashboard, umpire, (1, 3), (45, 4), contacts=True, decoys=1, **options),
        )

    one, other = both(blind=True)
    assert one == other and "Lurker" not in str(one) and "will see" not in str(one)
    one, other = both()
    assert one != other and "Lurker" in str(one) and "will see" in str(one)


def test_a_hidden_sentry_is_named_as_he_springs_the_surprise(dashboard, umpire, player):
    lurker = post(44, 5, 180, "Lurker", secret=True)
    dashboard.umpire.start(scenario(raider(35, 10), lurker, terrain=[HUT], blind=True))
    for tap in (Act(action="start"), Drag(piece="Fox", to=(35, 5))):
        dashboard.umpire.live.tap(tap)
    assert umpire.get("/api/view").json["game"]["headline"] == "Surprise! Lurker spots Fox!"
    assert "Lurker" not in player.get("/api/view").text


def test_the_replay_shows_the_routes_once_the_game_is_over(dashboard, umpire):
    dashboard.umpire.start(scenario(raider(9, 34), patroller(24, 4), blind=True, dawn=2))
    for action in ("start", "end-turn"):
        dashboard.umpire.live.tap(Act(action=action))
    assert "towards point 2" not in umpire.get("/api/replay/2").text
    dashboard.umpire.live.tap(Act(action="table:remove", piece="Fox"))
    assert "towards point 2" in umpire.get("/api/replay/2").text


def test_an_undo_that_takes_back_a_surprise_stays_in_the_log_and_the_report(dashboard, umpire):
    def notes_after(*taps):
        for tap in taps:
            dashboard.umpire.live.tap(tap)
        return [line["text"] for line in umpire.get("/api/view").json["log"] if line["kind"] == "hindsight"]

    lurker = post(44, 5, 180, "Lurker", secret=True)
    dashboard.umpire.start(scenario(raider(35, 10), lurker, patroller(9, 4), terrain=[HUT], blind=True))
    slip, peek = Drag(piece="Fox", to=(36, 11)), Drag(piece="Fox", to=(35, 5))
    assert notes_after(Act(action="start"), slip, Undo()) == []
    spotted = ["Undone with hindsight: the raiders had found out where a sentry would spot them."]
    assert notes_after(peek, Answer(option="yes"), Undo(), Undo()) == spotted
    assert notes_after(Redo()) == []
    assert notes_after(Undo(), Undo()) == notes_after(Redo()) == spotted
    assert notes_after(Act(action="end-turn"), Undo())[1].endswith("where the sentries go.")
    assert spotted[0] in umpire.get("/api/battle-report").text
