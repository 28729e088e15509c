from playwright.sync_api import expect

from tableumpire.rules.engine.commands import Act, Answer, Drag
from tests.rules.stealth.tables import box, post, raider, scenario

_SHADES_AT = """([x, y]) => [...document.querySelectorAll(".suspicion-map path")]
    .filter((area) => area.isPointInFill(new DOMPoint(x, y))).length"""


def test_only_the_umpire_can_show_where_the_defenders_suspect_a_raider(play, dashboard):
    barn = box("the barn", "building", 20, 22, 28, 25)
    screen = play(scenario(post(31, 12), raider(31, 26.2), terrain=[barn]))
    button = screen.page.get_by_role("button", name="Hunt", exact=True)
    expect(button).to_have_count(0)
    opening = Act(action="start"), Act(action="alarm"), Act(action="open-turn"), Answer(dice=(3,))
    for tap in (*opening, Drag(piece="Fox", to=(25, 26.2)), Act(action="end-turn"), Answer(dice=(6,))):
        dashboard.umpire.live.tap(tap)
    screen.catch_up()
    button.tap()
    expect(screen.page.locator(".suspicion-map:not(.stale) path")).to_have_count(3)
    assert [screen.page.evaluate(_SHADES_AT, at) for at in ([26, 26.2], [31, 18])] == [3, 0]

    players = play(role="player").page
    expect(players.get_by_role("button", name="Ruler")).to_be_visible()
    expect(players.get_by_role("button", name="Hunt", exact=True)).to_have_count(0)
    assert players.request.get(players.url.split("/?")[0] + "/api/suspicion").status == 403
