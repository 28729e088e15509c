import base64
import re

import pytest

from tableumpire.rules.engine.commands import Act, Answer, Drag, Seen
from tableumpire.rules.scenarios.scenario_file import scenario_from
from tests.browser.scenarios import raid
from tests.rules.playing import yard
from tests.rules.skirmish.battles import HULL, black, red, scenario

PHOTO = b"the table as the camera saw it"


@pytest.fixture
def raided(dashboard):
    dashboard.umpire.start(raid())
    live = dashboard.umpire.live
    live.photographer = lambda: PHOTO
    for tap in (Act(action="start"), Drag(piece="Fox", to=(7, 9)), Act(action="end-turn")):
        live.tap(tap)


def chapters(client, query=""):
    page = client.get(f"/api/battle-report{query}").text
    return dict(re.findall(r"<article>\s*<h2>(.*?)</h2>(.*?)</article>", page, re.DOTALL))


def test_each_turn_has_its_photo_its_map_and_numbered_arrows(raided, umpire):
    told = chapters(umpire)
    assert list(told) == ["Set-up", "Turn 1", "Turn 2"]
    assert base64.b64encode(PHOTO).decode() in told["Turn 1"]
    assert "<b>1</b> Fox walks 5″." in told["Turn 1"]
    assert "<b>2</b> Rover walks 6″." in told["Turn 1"]
    assert told["Turn 1"].count('class="arrow') == 2
    assert told["Turn 1"].count('class="die point"') == len(raid().patrol_points) > 0
    assert "<img" not in told["Turn 2"] and 'class="map"' in told["Turn 2"]


def test_a_sentrys_reason_stays_with_his_move(raided, umpire):
    assert re.search("Rover walks 6″. <small>[^<]*towards point 2", chapters(umpire)["Turn 1"])


def test_a_turns_photo_is_taken_again_once_the_sentries_have_been_moved(dashboard):
    dashboard.umpire.start(raid())
    live = dashboard.umpire.live
    live.tap(Act(action="start"))
    live.hear([Seen(piece="Rover", at=live.snapshot().game.place("Rover"))], live.epoch)
    live.photographer = lambda: b"before"
    live.tap(Act(action="end-turn"))
    live.photographer = lambda: b"after"
    for errand in live.snapshot().game.errands:
        live.hear([Seen(piece=errand.piece, at=errand.to)], live.epoch)
    live.photographer = lambda: b"the next turn"
    live.tap(Drag(piece="Fox", to=(7, 9)))
    assert live.photos() == {"turn-1": b"after"}


def test_it_is_one_file_that_refers_to_nothing_else(raided, umpire):
    response = umpire.get("/api/battle-report")
    assert response.headers["Content-Disposition"] == "attachment; filename=the-pump-house-report.html"
    references = re.findall(r"""(?:src="|href="|url\()([^")]*)""", response.text)
    assert references and all(each.startswith(("#", "data:")) for each in references)


def test_it_can_be_in_centimetres(raided, umpire):
    assert "Fox walks 12.7\xa0cm." in chapters(umpire, "?units=cm")["Turn 1"]


def test_the_players_copy_has_no_photo_route_or_secret_piece(raided, umpire, player):
    whole, open_copy = umpire.get("/api/battle-report").text, player.get("/api/battle-report").text
    for secret in ("Lurker", "towards point 2", "data:image"):
        assert secret in whole and secret not in open_copy
    assert "Fox walks 5″." in open_copy


def test_names_and_notes_stay_text(dashboard, umpire):
    piece = {"name": "<script>Ash", "side": '"><script>', "at": [10, 10]}
    dashboard.umpire.start(yard(name="東京 <script>", notes="</p><script>", pieces=[piece]))
    response = umpire.get("/api/battle-report")
    assert "&lt;script&gt;Ash" in response.text and "<script" not in response.text


def test_a_skirmish_is_told_without_its_bookkeeping_and_shows_who_fell(dashboard, umpire):
    pieces = red("imp", 10, 10, profile="imp"), black("b", 20, 10, suit="light-vac"), black("spare", 40, 40)
    dashboard.umpire.start(scenario_from(scenario(*pieces)))
    taps = [Act(action=each) for each in ("start", "chit:red", "activate:imp", "order:advance")]
    taps += [Answer(dice=(1,)), Act(action="shoot", target="b"), Answer(dice=(1, 1, 1)), Answer(dice=(6,))]
    for tap in taps:
        dashboard.umpire.live.tap(tap)
    told = chapters(umpire)["Turn 1"]
    assert not re.search("chit|activated|up to", told)
    assert told.count("<b>1</b> imp fires") == 2 and told.count('class="arrow shot') == 1
    assert re.search(r'"piece black gone" transform="translate\(20.0,38.0 ?\)"', told)


def test_it_tells_of_damage_and_bounces_and_gives_no_two_pieces_the_same_letters(dashboard, umpire):
    pieces = [
        red("Gunner", 10, 10, weapons="rocket-launcher"),
        red("Gunnar", 10, 40),
        black("Gunship", 40, 40, profile="gunship"),
        black("Gunbot", 20, 10, profile="imp", **HULL),
    ]
    dashboard.umpire.start(scenario_from(scenario(*pieces)))
    taps = [
        *({"action": each} for each in ("start", "chit:red")),
        {"action": "activate", "piece": "Gunner"},
        {"action": "order:stand"},
        {"action": "shoot", "target": "Gunbot"},
        *({"type": "answer", "dice": [die]} for die in (6, 1, 2)),
        *({"action": each} for each in ("chit:red", "activate:Gunnar", "order:bounce")),
        {"type": "answer", "dice": [3, 3]},
        {"type": "drag", "piece": "Gunnar", "to": [15, 40]},
        {"action": "confirm"},
    ]
    for n, each in enumerate(taps):
        reply = umpire.post("/api/tap", json={"key": f"tap {n}", "tap": {"type": "act", **each}})
        assert reply.status_code == 200, (each, reply.json)
    page = umpire.get("/api/battle-report").text
    assert re.search("<li>Gunbot <small>[^<]*; immobilised</small>", page)
    assert "Gunnar bounced 5″." in page
    assert len(set(re.findall(r'<text y=".35">(G\w)</text>', page))) == 4
