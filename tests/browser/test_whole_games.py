"""Games played by touch alone, with the layout checked at every step."""

import pytest
from playwright.sync_api import expect

from tests.browser import scenarios
from tests.browser.chromium import PHONE, TABLET, UPRIGHT_TABLET

every_device = pytest.mark.parametrize(
    ("size", "theme"),
    [(TABLET, "dark"), (UPRIGHT_TABLET, "light"), (PHONE, "dark")],
    ids=["tablet", "upright", "phone"],
)


def settle(screen, die=None):
    """Answers each prompt, with every die showing `die` or rolled by the app, and does each errand."""
    while True:
        screen.check_layout()
        prompt = screen.game["prompt"]
        if prompt and prompt["options"]:
            screen.press_label(prompt["options"][0]["label"])
        elif prompt and die:
            screen.roll(*[die] * len(prompt["dice"]))
        elif prompt:
            screen.press("Roll for me")
        elif screen.game["errands"]:
            screen.take("table:done")
        else:
            return


def deploy(screen):
    screen.press("Fox", screen.panel)
    expect(screen.headline).to_have_text("Tap where Fox stands.")
    screen.tap((26, 3))
    expect(screen.headline).to_have_text("Tap where Hare stands.")
    screen.tap((7, 3))
    assert screen.place("Fox") == pytest.approx((26, 3), abs=0.2)
    for action in ("suggest", "deploy", "start"):
        screen.take(action)
        settle(screen, die=1)


@every_device
def test_a_raid_from_deployment_through_the_alarm_to_the_end(play, size, theme):
    screen = play(scenarios.raid_to_deploy(), size=size, theme=theme)
    deploy(screen)

    screen.drag("Fox", (26, 7.4))
    screen.take("task", "Fox")
    settle(screen, die=6)
    screen.take("end-turn")
    expect(screen.headline).to_contain_text("Move Rover")
    settle(screen)

    screen.drag("Hare", (16, 12))
    expect(screen.panel.locator(".note.danger")).to_contain_text("spots Hare")
    screen.check_layout()
    screen.take("confirm", "Hare")
    settle(screen, die=6)
    expect(screen.page.locator(".phase")).to_contain_text("Alarm")

    for _ in range(12):
        if screen.game["outcome"]:
            break
        raiders = [name for name in ("Fox", "Hare") if screen.place(name)]
        if screen.offer("open-turn"):
            screen.take("open-turn")
        elif screen.offer("leave"):
            screen.take("leave")
        elif screen.place(raiders[0])[1] > 1:
            screen.drag(raiders[0], (screen.place(raiders[0])[0], 0.55))
        else:
            screen.take("end-turn")
        settle(screen, die=1)
    expect(screen.headline).to_contain_text("The infiltrators win")
    expect(screen.page.get_by_role("link", name="Save the battle report")).to_be_visible()


def advance(screen):
    screen.take("order:advance")
    settle(screen, die=4)
    for piece in [each for each in screen.game["pieces"] if each["active"]]:
        x, y = screen.place(piece["name"])
        screen.drag(piece["name"], (x, y + (3 if piece["side"] == "red" else -3)))
    screen.check_layout()
    screen.take("confirm")


@every_device
def test_a_whole_turn_of_a_skirmish(play, dashboard, size, theme):
    contact = scenarios.skirmish()
    # Too many for a lucky first turn to wipe out.
    pieces = tuple(each.but(figures=4) if each.side == "blue" else each for each in contact.pieces)
    screen = play(contact.but(pieces=pieces), size=size, theme=theme)
    screen.take("start")
    for _ in range(30):
        settle(screen)
        if screen.game["turn"] == 2 or screen.game["outcome"]:
            break
        step = next(action for action in screen.game["actions"] if action["primary"])
        if screen.offer("order:advance"):
            advance(screen)
            continue
        screen.take(step["id"])
        if step["needs"] == "target":
            screen.check_layout()
            team = screen.state(step["targets"][0]["id"])["team"]
            mates = [
                each["name"]
                for each in screen.game["pieces"]
                if team and each["team"] == team and each["place"]
            ]
            screen.tap(mates[-1] if mates else step["targets"][0]["id"])
    assert screen.game["turn"] == 2
    assert {"move", "shot"} <= {event.kind for step in dashboard.umpire.steps() for event in step.events}


@every_device
def test_nothing_is_cut_off_or_overlaps_with_sixty_pieces(play, size, theme):
    screen = play(scenarios.crowd(), size=size, theme=theme)
    expect(screen.page.locator(".piece")).to_have_count(60)
    screen.check_layout()
    screen.drag("Royal Martian Fusilier 14", (12, 10))
    expect(screen.panel.get_by_role("listitem")).to_have_count(30)
    screen.check_layout()
    screen.tap("Unterwasserpanzergrenadier 10")
    expect(screen.panel.locator(".side-view")).to_be_visible()
    screen.check_layout()
    screen.panel.get_by_role("button", name="Overrule").first.tap()
    screen.check_layout()
    for button in ("Close", "Roster", "Log", "Menu", "Add a screen"):
        screen.press(button)
        screen.check_layout()
