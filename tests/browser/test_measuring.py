import math
import re
from random import Random

import pytest
from playwright.sync_api import expect

from tableumpire.rules.engine.commands import Act
from tableumpire.rules.engine.installed import ruleset_named
from tests.browser import scenarios
from tests.rules.playing import yard


def test_a_tap_gives_ranges_and_a_second_the_line_and_what_blocks_it(play):
    screen = play(yard())
    screen.tap("Ash")
    enemies = screen.panel.get_by_role("list", name="Ranges").get_by_role("listitem")
    expect(enemies).to_have_text(
        [re.compile(r"Birch\s*No sight\s*9″"), re.compile(r"Cedar\s*In sight\s*14.6″")]
    )
    expect(screen.page.locator(".mark.range-ring")).to_have_count(3)

    screen.tap("Birch")
    expect(screen.panel.get_by_role("img", name="Side view")).to_contain_text("wall, 2″ high")
    expect(screen.page.locator(".mark.blocker")).to_have_count(1)

    screen.press("Overrule Ash to Birch")
    for button in ("Partial", "−1", "Rule it so"):
        screen.press(button)
    expect(screen.panel).to_contain_text("8″, sight ruled partial by the players")

    screen.choose("Lengths", "Centimetres")
    expect(screen.panel).to_contain_text("20.3 cm, sight ruled partial")
    expect(screen.page.locator("body")).not_to_contain_text("″")


def test_a_range_and_its_reason_agree_in_centimetres(play):
    screen = play(yard())
    screen.choose("Lengths", "Centimetres")
    screen.tap("Ash")
    screen.tap("Cedar")
    expect(screen.panel.locator(".range")).to_have_text("37.2 cm")
    expect(screen.panel.locator(".verdict p")).to_contain_text(["37.2 cm, "] * 2)


def test_a_selected_piece_shows_no_notes_about_others(play):
    pieces = [{"name": name, "side": "infiltrators", "at": [x, 4]} for name, x in (("Fox", 7), ("Hare", 14))]
    raid = scenarios.raid()
    screen = play(raid.but(pieces=(*yard(pieces=pieces).pieces, *raid.pieces[1:])))
    screen.take("start")
    screen.drag("Hare", (14, 1))
    screen.drag("Fox", (7, 7))
    expect(screen.panel.get_by_role("region", name="Notes")).to_have_text("Fox walks 3″ of 6″.")


def test_the_ruler_measures_the_same_however_the_board_is_turned_and_zoomed(play):
    screen = play(yard())
    screen.choose("My edge", "Right")
    near_me, far_from_me = screen.pixel((36, 18)), screen.pixel((0, 18))
    assert near_me[1] > far_from_me[1] and near_me[0] == pytest.approx(far_from_me[0])

    x, y = middle = screen.pixel((24, 26))
    inch = math.dist(middle, screen.pixel((25, 26)))
    screen.stroke(((x - 40, y), (x - 80, y)), ((x + 40, y), (x + 80, y)))
    assert math.dist(screen.pixel((24, 26)), screen.pixel((25, 26))) == pytest.approx(2 * inch, rel=0.02)
    before = screen.pixel((24, 26))
    screen.stroke((before, (before[0] - 30, before[1] + 20)))
    assert screen.pixel((24, 26)) == pytest.approx((before[0] - 30, before[1] + 20), abs=1)

    screen.press("Ruler")
    screen.drag((22, 23), (25, 27))
    expect(screen.page.locator(".label.ruler")).to_have_text("5″")
    screen.press("Show the whole table")
    screen.tap("Birch")
    screen.tap("Cedar")
    expect(screen.panel.locator(".range")).to_contain_text("11″")


def test_a_move_is_dragged_turned_redrawn_undone_and_redone(play):
    screen = play(yard())
    screen.drag("Ash", (10, 14))
    expect(screen.panel).to_contain_text("moved 6″")
    x, y = screen.pixel("Ash")
    screen.stroke(((x + 46, y), (x, y - 80)))
    assert screen.state("Ash")["place"]["facing"] == pytest.approx(90, abs=1)

    screen.press("Redraw the path")
    screen.tap((6, 11))
    screen.press("Use this path")
    assert screen.state("Ash")["moved"] == pytest.approx(10, abs=0.15)
    screen.press("Undo")
    expect(screen.panel).to_contain_text("moved 6″")
    screen.press("Redo")
    assert screen.state("Ash")["moved"] == pytest.approx(10, abs=0.15)


def test_a_piece_is_chosen_moved_and_turned_from_the_keyboard(play):
    screen = play(yard())
    screen.button("Ash, red").focus()
    for key in ("Enter", "ArrowUp", "ArrowUp", "ArrowLeft", "Shift+ArrowLeft", "Enter"):
        screen.page.keyboard.press(key)
    screen.catch_up()
    assert screen.place("Ash") == (9.5, 9)
    assert screen.state("Ash")["place"]["facing"] == 15
    screen.page.keyboard.press("Control+z")
    screen.catch_up()
    assert screen.place("Ash") == (10, 8)


_SHADED = """(points) => {
    const areas = [...document.querySelectorAll(".danger-map :is(.spotted, .sneak)")];
    return points.map(([x, y]) => areas.some((area) => area.isPointInFill(new DOMPoint(x, y))));
}"""


def spotted_moving_at(game, x, y):
    moved = game.pieces["Fox"].but(at=game.stance_at("Fox", (x, y), 90), status=("moved",))
    game = game.but(pieces={**game.pieces, "Fox": moved})
    verdict = ruleset_named("stealth").verdict
    return any(verdict(game, sentry, "Fox").spotted for sentry in game.on_table("defenders"))


def test_the_shading_on_the_screen_agrees_with_the_spotting_verdicts(play, dashboard):
    screen = play(scenarios.raid())
    dashboard.umpire.live.tap(Act(action="start"))
    screen.catch_up()
    screen.press("Danger")
    shading = screen.page.locator(".danger-map:not(.stale) .spotted")
    expect(shading).to_be_visible()

    game, random = dashboard.umpire.snapshot().game, Random(2)
    points = [(random.uniform(1, 35), random.uniform(3, 35)) for _ in range(120)]
    shaded = dict(zip(points, screen.page.evaluate(_SHADED, points), strict=True))
    truth = {point: spotted_moving_at(game, *point) for point in points}
    assert 20 < sum(truth.values()) < 100
    # The map's cells are half an inch wide, so only a point that near a border may be shaded wrongly.
    for x, y in (point for point in points if shaded[point] != truth[point]):
        around = [(x + dx, y + dy) for dx in (-0.5, 0, 0.5) for dy in (-0.5, 0, 0.5)]
        assert any(spotted_moving_at(game, *near) != truth[x, y] for near in around), (x, y)

    now = shading.get_attribute("d")
    screen.press("After they move")
    expect(shading).not_to_have_attribute("d", now)
