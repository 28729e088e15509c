from functools import cache

import cv2
import numpy as np
import pytest
import shapely

from tableumpire.board.inputs.errors import BadInput
from tableumpire.calibration.pose_bundle import adjusted
from tableumpire.vision.photos import Photo
from tableumpire.vision.survey import survey
from tableumpire.vision.survey.offers import is_traced, named
from tableumpire.vision.survey.photos import placed, sides_wanted
from tests.vision.survey.walk import BEARINGS, SCENARIO, photo_from

TABLE, TRUTH = SCENARIO.table, {feature.name: feature for feature in SCENARIO.terrain}


@cache
def photos():
    return [placed(f"from {bearing}", Photo(photo_from(bearing), None), TABLE, []) for bearing in BEARINGS]


@cache
def surveyed():
    done = []
    return survey(photos(), TABLE, SCENARIO.pieces, done.append), done


def only(kind):
    (feature,) = (feature for feature in surveyed()[0].features if feature[0].kind == kind)
    return feature


def overlap(one, other):
    return (one & other).area / (one | other).area


def test_each_thing_is_found_once_and_figures_dice_and_a_truck_are_not_terrain():
    found, done = surveyed()
    assert sorted(feature[0].kind for feature in found.features) == [
        "building",
        "hill",
        "ruin",
        "wall",
        "woods",
    ]
    assert (found.unmeasured, found.warnings) == ((), ())
    assert len(done) > 10 and done == sorted(done)


@pytest.mark.parametrize(("kind", "name"), [("building", "barn"), ("wall", "wall")])
def test_a_block_has_its_four_corners_and_its_height(kind, name):
    (block,) = only(kind)
    assert len(block.outline) == 4 and block.shape.hausdorff_distance(TRUTH[name].shape) < 0.3
    assert block.height == pytest.approx(TRUTH[name].height, abs=0.08)


def test_a_hill_has_its_foot_and_its_top():
    (hill,), truth = only("hill"), TRUTH["knoll"]
    assert overlap(hill.footprint, truth.footprint) > 0.8 and overlap(hill.shape, truth.shape) > 0.6
    assert hill.height == pytest.approx(truth.height, abs=0.1)


def test_a_ruin_has_its_walls_and_its_floor():
    _, *walls, floor = only("ruin")
    assert [(part.kind, round(part.height, 1)) for part in (*walls, floor)] == [
        ("wall", 4), ("wall", 4), ("floor", 2.4),
    ]  # fmt: skip
    assert shapely.union_all([wall.shape for wall in walls]).hausdorff_distance(TRUTH["ruin"].shape) < 0.5
    assert overlap(floor.shape, TRUTH["storey"].shape) > 0.7


def test_trees_become_a_wood_with_the_outline_of_their_template():
    (woods,) = only("woods")
    assert overlap(woods.shape, TRUTH["copse"].shape) > 0.75
    assert 2.2 < woods.height < 3.3  # as the trees are


def test_what_is_traced_already_is_known_and_new_names_are_free():
    terrain = [TRUTH["wall"].but(name="Ruin 1"), TRUTH["knoll"]]
    features = named(surveyed()[0].features, terrain)
    assert {feature[0].kind for feature in features if is_traced(feature, terrain)} == {"wall", "hill"}
    (ruin,) = (feature for feature in features if feature[1:])
    assert [part.name for part in ruin] == ["ruin 2", "ruin 2 wall 1", "ruin 2 wall 2", "ruin 2 floor 1"]


def test_adjusted_together_the_photos_agree_better_on_their_one_lens():
    alone = [photo.pose.camera for photo in photos()]
    together = adjusted([photo.pose for photo in photos()], TABLE)
    before, after = (np.std([each.lens.matrix[0, 0] for each in cameras]) for cameras in (alone, together))
    assert after < before


def test_the_sides_that_have_no_photo_are_wanted():
    assert sides_wanted(photos(), TABLE) == []
    assert sides_wanted(photos()[:4], TABLE) == ["near", "near right"]


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda: photo_from(10)[:, :400], "shows . anchor cards?, and three are needed"),
        (lambda: cv2.GaussianBlur(photo_from(70), (0, 0), 3), "is blurred"),
        (lambda: photo_from(10), "the same place as from 10"),
        (lambda: photo_from(90, 18), "too low"),
    ],
)
def test_a_photo_of_no_use_is_named_with_the_cause(spoil, cause):
    with pytest.raises(BadInput, match=f"^new.jpg: .*{cause}"):
        placed("new.jpg", Photo(spoil(), None), TABLE, photos()[:1])


def test_two_photos_are_too_few():
    with pytest.raises(BadInput, match="at least 3 photos that can be used, and has 2"):
        survey(photos()[:2], TABLE)
