"""The lessons are cut with the product's code, so a change to either can leave the weights behind."""

import numpy as np
import pytest

from tableumpire.vision.dice import network, spotter
from tableumpire.vision.dice.faces import COCKED, POSE, VALUE
from tableumpire.vision.dice.tilts import TIP
from tools.dice_training.lessons import Lessons
from tools.dice_training.pictures import Studio
from tools.dice_training.tilts import TiltLessons


@pytest.fixture(scope="module")
def lessons():
    rng = np.random.default_rng(99)
    studio = Studio(0.3, rng, variety=1, tilted=0.3)
    lessons = Lessons([each for _ in range(30) for each in studio.pictures(2)], rng)
    lessons.keep_spotters_decoys(lambda inputs: network.run("spotter", inputs))
    lessons.keep_aligners_decoys(lambda inputs: network.run("aligner", inputs))
    return lessons


def test_the_spotter_agrees_with_lessons_that_it_has_not_seen(lessons):
    lesson = lessons.spotter(50)
    odds = network.run("spotter", lesson.inputs)[..., spotter.ANY_DIE]
    assert (odds[lesson.kinds > 0] > 0).mean() > 0.8
    assert (odds[lesson.kinds == 0] < 0).mean() > 0.85


def test_the_aligner_finds_the_middles_of_dice_that_it_has_not_seen(lessons):
    lesson = lessons.aligner(300)
    misses = network.run("aligner", lesson.inputs)[:, 0, 0, POSE] - lesson.poses
    level = (lesson.kinds > 0) & (lesson.values != COCKED - 1)
    assert np.median(np.hypot(*misses[level, :2].T)) < 0.08


def test_the_reader_reads_dice_that_it_has_not_seen(lessons):
    lesson = lessons.reader(300)
    values = network.run("reader", lesson.inputs)[:, 0, 0, VALUE].argmax(1)
    # Glare and grain leave many of the lessons unreadable.
    assert (values == lesson.values)[lesson.kinds > 0].mean() > 0.7


def test_the_leveller_sees_which_way_dice_that_it_has_not_seen_are_tipped(lessons):
    lesson = TiltLessons(lessons.pictures[::3], lessons.rng).leveller(200)
    misses = np.hypot(*(network.run("leveller", lesson.inputs)[:, 0, 0, TIP] - lesson.poses).T)
    tipped = np.hypot(*lesson.poses.T) > 0.3
    assert np.median(misses[tipped]) < 0.2
    assert np.median(misses[~tipped]) < 0.1
