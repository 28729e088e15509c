"""A raid played blind, from the choice of pressure to the surprise."""

from playwright.sync_api import expect

from tests.rules.stealth.tables import patroller, post, raider, scenario


def test_blind_play_is_chosen_in_deployment_and_springs_a_surprise(play):
    screen = play(scenario(raider(32, 10), post(10, 10), patroller(9, 24, route=(2, 3), to=3), decoys=0))
    expect(screen.button("Danger")).to_be_visible()
    screen.take("pressure")
    screen.press_label("Blind")
    expect(screen.button("Danger")).to_have_count(0)
    screen.take("start")
    expect(screen.page.get_by_text("Dawn in 12 turns")).to_be_visible()
    screen.drag("Fox", (27, 10))
    expect(screen.headline).to_have_text("Surprise! Post spots Fox!")
    screen.check_layout()
    screen.press("Sound the alarm")
    expect(screen.panel).to_contain_text("Guards who fall will be replaced, 2 at most")
