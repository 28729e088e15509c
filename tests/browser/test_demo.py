from playwright.sync_api import expect

from tests.browser.screen import Screen
from tests.serving import Program


def test_a_raider_dragged_into_a_sentrys_view_is_spotted_by_way_of_the_camera(open_page):
    with Program("demo") as demo:
        screen = Screen(open_page(demo.link))
        expect(screen.button("Camera: Live")).to_be_visible()
        expect(screen.panel.get_by_alt_text("The camera’s picture")).not_to_have_js_property(
            "naturalWidth", 0
        )
        expect(screen.panel).not_to_contain_text("spots")

        screen.drag("Bravo 1", (25, 18))

        expect(screen.panel.locator(".note.danger")).to_contain_text("Door guard 2 spots Bravo 1")
        screen.catch_up()
        raider = screen.state("Bravo 1")
        # A place given by a drag has no error; one that the camera measured has.
        assert raider["place"]["error"] > 0
        assert raider["place"] == raider["seen"]
        assert abs(raider["place"]["x"] - 25) < 0.25 and abs(raider["place"]["y"] - 18) < 0.25
        screen.page.close()
