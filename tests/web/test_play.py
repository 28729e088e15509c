import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import tableumpire
from tableumpire.board.inputs import limits
from tableumpire.rules.engine.commands import Act
from tableumpire.rules.scenarios.scenario_file import load_scenario
from tableumpire.web.streams import MOST_STREAMS
from tests.rules.playing import yard
from tests.rules.test_scenario import VALUES
from tests.serving import Tablet

RAID = Path(tableumpire.__file__).parent / "samples" / "raid.toml"
DRAG = {"type": "drag", "piece": "Ash", "to": [10, 14]}


def test_a_drag_shows_as_a_provisional_move(umpire):
    assert umpire.post("/api/tap", json={"key": "a", "tap": DRAG}).json == {"revision": 2}
    ash = umpire.get("/api/view").json["game"]["pieces"][0]
    assert (ash["start"]["y"], ash["place"]["y"], ash["moved"]) == (8, 14, 6)


def test_measuring_two_pieces_gives_the_reason_and_the_side_view(umpire):
    found = umpire.get("/api/measure?from=Ash&to=Birch").json
    assert found["verdicts"][0]["why"] == "9″, sight blocked by wall"
    assert [(each["name"], each["start"]) for each in found["side_view"]["stretches"]] == [("wall", 5)]
    assert [each["target"] for each in umpire.get("/api/measure?from=Ash").json["verdicts"]] == [
        "Birch",
        "Cedar",
    ]


def test_the_side_view_shows_a_figure_that_blocks_sight_unless_he_is_secret(dashboard, umpire):
    pieces = [{"name": name, "side": name, "at": [x, 5]} for name, x in (("Ann", 4), ("Ogre", 8), ("Bo", 14))]
    dashboard.umpire.start(yard(pieces=pieces, terrain=[], options={"models_block": True}))

    def between():
        stretches = umpire.get("/api/measure?from=Ann&to=Bo").json["side_view"]["stretches"]
        return [(each["name"], round(each["start"], 1)) for each in stretches]

    assert between() == [("Ogre", 3.5)]
    dashboard.umpire.live.tap(Act(action="table:secret", piece="Ogre"))
    assert between() == []


def test_a_secret_piece_never_reaches_the_players(dashboard, umpire, player):
    dashboard.umpire.live.tap(Act(action="table:secret", piece="Cedar"))
    umpire.post("/api/tap", json={"key": "a", "tap": DRAG | {"piece": "Cedar"}})
    dashboard.umpire.live.tap(Act(action="confirm-all"))
    assert "Cedar moved" in umpire.get("/api/view").text
    for path in ("/api/view", "/api/measure?from=Ash", "/api/measure?from=Ash&to=Cedar"):
        assert "Cedar" not in player.get(path).text
    assert player.get("/api/measure?from=Cedar").status_code == 404


def test_the_players_see_no_routes_or_next_moves(dashboard, umpire, player):
    dashboard.umpire.start(load_scenario(RAID))
    dashboard.umpire.live.tap(Act(action="start"))

    def kinds(client):
        return {mark["kind"] for mark in client.get("/api/view").json["game"]["marks"]}

    assert "arrow" in kinds(umpire)
    assert kinds(player) <= {"arc", "point", "noise"}
    assert player.get("/api/danger?piece=Alpha 1&later=1").status_code == 403
    grid = player.get("/api/danger?piece=Alpha 1").json
    assert len(grid["cells"]) == grid["columns"] * grid["rows"]
    assert {"0", "2"} <= set(grid["cells"])


def test_two_tablets_tapping_at_once_apply_one_command(dashboard):
    dashboard.serve()
    tablets = [Tablet(dashboard.link()) for _ in range(4)]
    for y in range(10, 16):
        tablets[0].tap(**DRAG | {"to": [10, y]})
    moment, together = tablets[0].view()["moment"], threading.Barrier(len(tablets))

    def undo(tablet):
        together.wait()
        return tablet.tap(moment=moment, type="undo").get("code", "applied")

    with ThreadPoolExecutor(len(tablets)) as pool:
        assert sorted(pool.map(undo, tablets)) == ["applied", "stale", "stale", "stale"]
    assert dashboard.umpire.snapshot().game.place("Ash").y == 14


def test_stalled_screens_starve_neither_a_request_nor_the_umpire(dashboard):
    dashboard.serve()
    umpire, player = Tablet(dashboard.link()), Tablet(dashboard.link("player"))
    with ExitStack() as never_read:
        for _ in range(MOST_STREAMS - 4):
            never_read.enter_context(player.open("/api/events"))
        assert player.ask("/api/events")["code"] == "service-unavailable"
        views = umpire.views()
        next(views)
        revision = umpire.tap(**DRAG)["revision"]
        assert next(view for view in views if view["revision"] == revision)["game"]["pieces"][0]["moved"] == 6
        views.close()


def test_a_stream_that_is_closed_frees_its_place(player):
    for _ in range(2 * MOST_STREAMS):
        with player.get("/api/events") as response:
            assert response.status_code == 200


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"{",
        b"[]",
        b"\xff\xfe",
        b"[" * 50_000,
        json.dumps({"key": "a", "tap": DRAG}).replace("14", "NaN").encode(),
    ],
    ids=["empty", "cut short", "a list", "not text", "nested", "NaN"],
)
def test_a_body_that_is_no_tap_is_refused_in_words(umpire, body):
    response = umpire.post("/api/tap", data=body, content_type="application/json")
    assert (response.status_code, set(response.json)) == (400, {"code", "message"})


def test_a_photo_over_the_limit_is_refused_unread(umpire):
    response = umpire.post("/api/photo", environ_overrides={"CONTENT_LENGTH": str(limits.FILE_BYTES + 1)})
    assert (response.status_code, "50 MB" in response.json["message"]) == (413, True)


NAMES = st.sampled_from(["Ash", "Birch", "Cedar"]) | VALUES
POINTS = st.lists(st.floats(-5, 40) | st.floats(), min_size=2, max_size=2) | VALUES
ACTIONS = st.sampled_from(
    ["confirm", "confirm-all", "table:remove", "table:return", "table:floor", "table:done"]
)
TAPS = st.one_of(
    st.fixed_dictionaries({"type": st.just(kind), **keys}, optional=optional)
    for kind, keys, optional in [
        ("act", {"action": ACTIONS | VALUES}, {"piece": NAMES, "target": NAMES, "point": POINTS}),
        ("answer", {}, {"dice": VALUES, "option": VALUES}),
        ("drag", {"piece": NAMES, "to": POINTS}, {"facing": VALUES}),
        ("redraw", {"piece": NAMES, "via": st.lists(POINTS, max_size=3)}, {}),
        ("overrule", {"observer": NAMES, "target": NAMES}, {"range": VALUES, "spotted": VALUES}),
        ("name-die", {"at": POINTS, "value": VALUES}, {}),
        ("undo", {}, {}),
        ("redo", {}, {}),
    ]
)
ONE_GAME = settings(suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow])


@settings(ONE_GAME, max_examples=400)
@given(TAPS | VALUES, st.uuids())
def test_no_tap_is_a_server_fault(umpire, tap, key):
    assert umpire.post("/api/tap", json={"key": str(key), "tap": tap}).status_code in (200, 400, 409)
    assert umpire.get("/api/view").status_code == 200


@ONE_GAME
@given(
    st.sampled_from(
        ["/api/measure", "/api/danger", "/api/picture.jpg", "/api/photos/x.jpg", "/api/invitations"]
    ),
    st.dictionaries(
        st.sampled_from(["from", "to", "piece", "later"]), st.sampled_from(["Ash", "Birch"]) | st.text()
    ),
)
def test_no_query_is_a_server_fault(umpire, path, query):
    assert umpire.get(path, query_string=query).status_code in (200, 404, 409)


@ONE_GAME
@given(st.sampled_from([b"", b"\xff\xd8\xff\xe0", b"\x89PNG\r\n\x1a\n"]), st.binary(max_size=100), VALUES)
def test_no_photo_or_pairing_code_is_a_server_fault(umpire, start, rest, code):
    assert umpire.post("/api/photo", data=start + rest).status_code == 400
    assert umpire.post("/pair", json={"code": code}).status_code in (403, 413, 429)


def test_the_view_from_his_eyes_is_a_picture_for_two_pieces_on_the_table(umpire):
    assert umpire.get("/api/sight.png?from=Ash&to=Birch").data.startswith(b"\x89PNG")
    assert umpire.get("/api/sight.png?from=Ash&to=Ash").status_code == 404
