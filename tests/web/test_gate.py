import re

import pytest

from tableumpire.web.pairing import Pairing, TooManyGuesses

OPEN_TO_PLAYERS = {
    "/",
    "/api/view",
    "/api/events",
    "/api/measure",
    "/api/units",
    "/api/danger",
    "/api/sight.png",
}


def guarded_routes(app):
    for rule in app.url_map.iter_rules():
        if not rule.rule.startswith(("/static/", "/pair")):
            for method in rule.methods - {"HEAD", "OPTIONS"}:
                yield method, re.sub(r"<[^>]+>", "0", rule.rule)


def test_an_unpaired_device_gets_nothing_from_any_route(dashboard):
    stranger = dashboard.app.test_client()
    for method, path in guarded_routes(dashboard.app):
        response = stranger.open(path, method=method, json={})
        assert response.status_code == 401 or response.location == "/pair", path
        assert b"Ash" not in response.data


def test_a_player_can_only_look(dashboard, player):
    for method, path in guarded_routes(dashboard.app):
        if path not in OPEN_TO_PLAYERS and not path.startswith(("/api/replay", "/api/battle-report")):
            assert player.open(path, method=method, json={}).status_code == 403, path
    view = player.get("/api/view")
    assert (view.json["role"], view.json["game"]["actions"]) == ("player", [])
    assert dashboard.pairing.passes["umpire"].token not in view.text


@pytest.mark.parametrize("role", ["umpire", "player"])
def test_each_code_pairs_its_own_role(dashboard, role):
    client = dashboard.app.test_client()
    response = client.post("/pair", json={"code": dashboard.pairing.passes[role].spaced_code})
    assert "HttpOnly" in response.headers["Set-Cookie"]
    assert client.get("/api/view").json["role"] == role


def test_a_program_is_whatever_it_last_paired_as(dashboard):
    client = dashboard.app.test_client()
    for role in ("umpire", "player", "umpire"):
        client.get(dashboard.link(role))
        assert client.get("/api/view").json["role"] == role


@pytest.mark.parametrize("order", [("umpire", "player"), ("player", "umpire")])
def test_each_window_of_a_browser_has_the_role_of_the_link_that_opened_it(dashboard, order):
    browser = dashboard.app.test_client()
    windows = {role: browser.get(dashboard.link(role)).location for role in order}
    for role, address in windows.items():
        assert (
            browser.get("/api/view", headers={"Referer": f"http://localhost{address}"}).json["role"] == role
        )
    assert browser.get("/api/view?role=player").json["role"] == "player"
    with browser.get("/setup") as page:
        assert page.status_code == 200


def test_an_address_gives_no_role_that_was_not_paired(player):
    reply = player.get("/api/view?role=umpire", headers={"Referer": "http://localhost/"})
    assert reply.json["role"] == "player"


def test_an_old_link_leads_to_the_pairing_page(dashboard):
    response = dashboard.app.test_client().get("/pair/last-weeks")
    assert (response.location, response.headers.get("Set-Cookie")) == ("/pair?stale=1", None)


def test_after_five_wrong_codes_even_the_right_one_must_wait(dashboard):
    client = dashboard.app.test_client()
    codes = ["1"] * 5 + [dashboard.pairing.passes["umpire"].code]
    assert [client.post("/pair", json={"code": code}).status_code for code in codes] == [403] * 5 + [429]


def test_guessing_is_limited_over_all_devices_and_allowed_again_later():
    pairing = Pairing()
    for n in range(20):
        assert pairing.role_for_code("é", f"device-{n}", now=0) is None
    with pytest.raises(TooManyGuesses):
        pairing.role_for_code("1", "another", now=59)
    assert pairing.role_for_code(pairing.passes["umpire"].code, "another", now=61) == "umpire"


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "rebound.example"}, 400),
        ({"Origin": "http://elsewhere.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Origin": "http://localhost"}, 200),
    ],
)
def test_other_sites_are_refused_even_with_the_cookie(umpire, headers, status):
    tap = {"key": "a", "tap": {"type": "drag", "piece": "Ash", "to": [1, 1]}}
    assert umpire.post("/api/tap", json=tap, headers=headers).status_code == status


def test_pages_allow_only_their_own_scripts(umpire):
    for path in ("/", "/pair", "/setup"):
        with umpire.get(path) as response:
            policy = response.headers["Content-Security-Policy"]
        assert "script-src 'self';" in policy
        assert "unsafe" not in policy
