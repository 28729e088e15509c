import time
from contextlib import contextmanager
from functools import cache

import cv2
import numpy as np
import pytest

from tableumpire.board.inputs.errors import BadInput
from tableumpire.calibration.lens_file import save_lens
from tableumpire.calibration.rig_file import load_rig
from tableumpire.dashboard import Dashboard
from tableumpire.rules.scenarios.scenario_file import scenario_from
from tableumpire.simulation import SimulatedSource
from tableumpire.vision.frames import Frame
from tableumpire.vision.sources import Webcam
from tests.calibration.sheets import LENS, waved_sheet
from tests.tableumpire.guide.conftest import Tablet
from tests.tableumpire.guide.tables import PLACES, STRANGER, TAGS, camera_over, real_table
from tests.vision.sources.servers import Http, serving

table = cache(real_table)


def photo(image):
    return cv2.imencode(".jpg", image)[1].tobytes()


def look_at(tablet, image):
    tablet.ask("photo", photo(image))
    return tablet.ask("look")


def corners_px():
    return camera_over(table()).pixel_from_table([(0, 0, 0), (36, 0, 0), (36, 36, 0), (0, 36, 0)]).tolist()


@cache
def without_cards():
    image, centres = table().draw(0).copy(), table().board.table.anchor_centres().values()
    for centre in camera_over(table()).pixel_from_table([(x, y, 0) for x, y in centres]):
        cv2.circle(image, centre.astype(int), 50, (90, 90, 90), -1)
    return image


def until(holds):
    for _ in range(1200):
        if held := holds():
            return held
        time.sleep(0.05)
    raise AssertionError("it never came about")


def scouts_place(umpire):
    return umpire.snapshot().game.pieces["Scout"].place


def test_a_height_typed_in_centimetres_is_a_fault_to_mend(tablet):
    def faults(height):
        tablet.ask("placing", {"camera_height": height})
        return [each["topic"] for each in tablet.ask("look")["findings"] if each["weight"] == "fault"]

    look_at(tablet, table().draw(0))
    height = camera_over(table()).position[2]
    assert (faults(2.54 * height), faults(height)) == (["height"], [])


def test_a_photo_shows_the_cards_the_roster_and_the_strangers(tablet):
    tablet.add("Scout", count=len(TAGS))
    look = look_at(tablet, table().draw(0))
    assert (len(look["cards"]), len(look["pieces"]), len(look["grid"])) == (8, len(TAGS), 2 * 37)
    assert [stranger["code"] for stranger in look["strangers"]] == [STRANGER]


def test_a_mirrored_picture_is_drawn_on_as_it_is_and_traced_the_right_way_round(tablet):
    grids, plans = [], []
    for image in (table().draw(0), cv2.flip(table().draw(0), 1)):
        grids.append(np.array(look_at(tablet, image)["grid"]))
        plans.append(cv2.imdecode(np.frombuffer(tablet.ask("plan.jpg"), np.uint8), cv2.IMREAD_GRAYSCALE))
    assert grids[0][..., 0] + grids[1][..., 0] == pytest.approx(1919, abs=1)
    assert cv2.absdiff(*plans).mean() < 4


def test_two_cards_light_up_though_they_are_too_few(tablet):
    look = look_at(tablet, table().draw(0)[:700, :700])
    assert sorted(card["code"] for card in look["cards"]) == [3, 7] and "three are needed" in look["lost"]
    assert tablet.send("plan.jpg").status_code == 404


def test_tapped_corners_are_used_only_if_they_fit(tablet):
    look_at(tablet, table().draw(0))
    corners = corners_px()
    assert "in order" in tablet.refusal("placing", {"corners_px": corners[::-1]})
    assert not tablet.ask("look")["tapped"]
    tablet.ask("placing", {"corners_px": corners})
    tablet.ask("placing", {"camera_height": 50})
    look = tablet.ask("look")
    assert (look["tapped"], look["cards"], look["viewpoint"][2]) == (True, [], pytest.approx(50, abs=1))


def test_a_measured_lens_is_there_next_time_until_it_is_forgotten(tmp_path):
    with Dashboard(tmp_path) as first:
        tablet = Tablet(first)
        tablet.ask("photo", photo(waved_sheet()[0]))
        assert "at least 3" in tablet.refusal("lens", {"step": "finish"})
        for image in waved_sheet():
            tablet.ask("photo", photo(image))
            progress = tablet.ask("lens", {"step": "look"})
        assert progress["enough"] and tablet.ask("lens", {"step": "finish"})["warnings"] == []
    assert load_rig(tmp_path / "rig.toml").lens("photos", LENS.size).matrix == pytest.approx(
        LENS.matrix, abs=3
    )
    with Dashboard(tmp_path) as second:
        tablet = Tablet(second)
        assert look_at(tablet, waved_sheet()[0])["lens"]
        tablet.ask("lens", {"step": "forget"})
        assert not tablet.ask("look")["lens"]


def test_a_lens_file_must_suit_the_picture(tablet, tmp_path):
    save_lens(LENS, tmp_path / "lens.yml")
    file = (tmp_path / "lens.yml").read_bytes()
    assert "no picture yet" in tablet.refusal("lens-file", file)
    look_at(tablet, np.zeros((480, 640, 3), np.uint8))
    assert "another shape" in tablet.refusal("lens-file", file)
    look_at(tablet, np.zeros((720, 1280, 3), np.uint8))
    assert tablet.ask("lens-file", file) == {"warnings": []} and tablet.ask("look")["lens"]


@pytest.fixture
def opened(monkeypatch):
    specs = []
    monkeypatch.setattr("tableumpire.devices.owner.list_cameras", lambda: [Webcam(2, SimulatedSource.name)])
    monkeypatch.setattr(
        "tableumpire.devices.owner.open_source",
        lambda spec, _: specs.append(spec) or SimulatedSource(table()),
    )
    return specs


def test_a_webcam_is_picked_by_name_and_remembered(tablet, opened, tmp_path):
    (webcam,) = tablet.ask("cameras")["webcams"]
    tablet.ask("camera", {"index": webcam["index"]})
    assert opened == ["2"]
    assert tablet.ask("look")["camera"] == load_rig(tmp_path / "rig.toml").devices[0].name == webcam["name"]
    tablet.ask("camera", {})
    assert tablet.ask("look")["camera"] is None


def test_a_stream_that_does_not_answer_leaves_the_camera_that_worked(tablet):
    with serving(Http) as camera:
        tablet.ask("camera", {"address": f"{camera.host}/video"})
        assert "404" in tablet.refusal("camera", {"address": f"{camera.host}/nothing"})
        seconds = until(lambda: tablet.ask("look").get("seconds"))
        until(lambda: tablet.ask("look")["seconds"] > seconds)


def test_choosing_the_webcam_that_is_in_use_does_not_open_it_twice(tablet, opened):
    for _ in range(2):
        tablet.ask("camera", {"index": 2})
    assert opened == ["2"]


def test_an_address_is_never_taken_for_a_file(tablet, opened):
    tablet.ask("camera", {"address": " holiday.jpg "})
    assert opened == ["http://holiday.jpg"]


def test_the_next_games_photo_and_corners_wait_until_it_starts(tablet):
    scout = {"name": "Scout", "side": "red", "aruco": TAGS[0], "at": (30, 20)}
    tablet.umpire.start(scenario_from({"table": {"width": 36, "depth": 36}, "pieces": [scout]}))
    tablet.edit("add-pieces", "edit?new", name="Scout", keys={"side": "red"})
    tablet.ask("photo?new", photo(without_cards()))
    tablet.ask("placing?new", {"corners_px": corners_px()})
    assert len(tablet.ask("look?new")["pieces"]) == 1 and "size" not in tablet.ask("look")
    assert (
        scouts_place(tablet.umpire).point == (30, 20) and tablet.umpire.devices.photos.optics.corners is None
    )
    tablet.ask("start", {})
    assert until(lambda: scouts_place(tablet.umpire)).point == pytest.approx(PLACES[0], abs=0.2)


def test_no_game_is_laid_out_from_another_games_photo(tablet):
    tablet.add("Scout")
    tablet.ask("start", {})
    look_at(tablet, table().draw(0))
    tablet.edit("add-pieces", "edit?new", name="Scout", keys={"side": "red"})
    assert "size" not in tablet.ask("look?new")
    (first,) = tablet.ask("games")["saved"]
    tablet.ask("start", {})
    assert tablet.umpire.devices.first.frame is None
    look_at(tablet, table().draw(0))
    tablet.ask("resume", {"game": first["id"]})
    assert tablet.umpire.devices.first.frame is None


def test_corners_hold_for_one_photo_only(tablet):
    tablet.add("Scout")
    look_at(tablet, without_cards())
    tablet.ask("placing", {"corners_px": corners_px()})
    assert not look_at(tablet, without_cards())["tapped"]
    tablet.ask("placing", {"corners_px": corners_px()})
    tablet.ask("start", {})
    with pytest.raises(BadInput, match="tap the corners on each photo"):
        tablet.umpire.take_photo(photo(without_cards()))
    assert not tablet.ask("look")["tapped"]


@pytest.fixture
def hung(tmp_path, monkeypatch):
    """Starts the program afresh under a webcam that shows this picture."""

    @contextmanager
    def started(image):
        source = SimulatedSource(table())
        source.read = lambda _: time.sleep(0.05) or Frame(image, time.monotonic())
        monkeypatch.setattr("tableumpire.devices.owner.open_source", lambda *_: source)
        with Dashboard(tmp_path) as dashboard:
            tablet = Tablet(dashboard)
            tablet.ask("camera", {"index": 0})
            until(lambda: dashboard.umpire.devices.first.frame)
            yield tablet

    with started(without_cards()) as tablet:
        tablet.ask("placing", {"corners_px": corners_px(), "camera_height": 50})
    return started


def test_a_webcams_height_and_corners_are_there_next_time_with_a_reminder(hung):
    with hung(without_cards()) as tablet:
        look = tablet.ask("look")
        assert (look["tapped"], look["recalled"], look["camera_height"]) == (True, True, 50)
        tablet.add("Scout")
        assert not tablet.ask("games")["watched"]
        tablet.ask("start", {})
        assert tablet.ask("games")["watched"]
        assert until(lambda: scouts_place(tablet.umpire)).point == pytest.approx(PLACES[0], abs=0.2)
        assert "as you tapped them last time" in tablet.umpire.snapshot().trouble
        tablet.ask("placing?new", {"corners_px": None})
        assert tablet.ask("look")["tapped"] and not tablet.ask("look?new")["tapped"]


def test_old_corners_give_way_to_cards_and_do_not_serve_another_table(hung):
    with hung(table().draw(0)) as tablet:
        assert len(tablet.ask("look")["cards"]) == 8
    with hung(without_cards()) as tablet:
        tablet.edit("change-game", table={"width": 48, "depth": 48})
        assert "No anchor cards" in tablet.ask("look")["lost"]
