"""The play screen as a player works it: by fingers on the board and by the words on buttons."""

import re
from pathlib import Path

SLEEP = (Path(__file__).parent / "sleep.js").read_text(encoding="utf-8")
LAYOUT_FAULTS = (Path(__file__).parent / "layout_faults.js").read_text(encoding="utf-8")

PIXEL = """([x, y]) => {
    const pixel = new DOMPoint(x, y).matrixTransform(document.querySelector(".mat").getScreenCTM());
    return [pixel.x, pixel.y];
}"""
_CAUGHT_UP = """async () => {
    const until = async (done) => {
        const end = Date.now() + 30000;
        while (!done(document.querySelector(".screen"))) {
            if (Date.now() > end) throw new Error("The page did not catch up.");
            await new Promise(requestAnimationFrame);
        }
    };
    await new Promise(requestAnimationFrame);
    await until((screen) => screen?.querySelector(".mat") && screen.ariaBusy !== "true");
    const view = await (await fetch("/api/view")).json();
    await until((screen) => !(screen.dataset.revision < view.revision));
    // A player takes longer than a double tap to make up his mind.
    document.querySelectorAll(".second-tap").forEach((patch) => patch.remove());
    return view;
}"""


class Screen:
    def __init__(self, page):
        self.page = page
        self._fingers = page.context.new_cdp_session(page)
        self.headline = page.get_by_role("heading", level=1)
        self.panel = page.locator(".panel")
        self.labels = page.locator(".label")
        self.catch_up()

    def catch_up(self):
        """Waits until the page has no tap on its way and shows the game as it stands, and notes that."""
        self.view = self.page.evaluate(_CAUGHT_UP)
        self.game = self.view["game"]

    def state(self, name):
        return next(piece for piece in self.game["pieces"] if piece["name"] == name)

    def place(self, name):
        place = self.state(name)["place"]
        return place and (place["x"], place["y"])

    def piece(self, name):
        return self.page.locator(f'[data-piece="{name}"]')

    def button(self, name, within=None):
        return (within or self.page).get_by_role("button", name=name, exact=isinstance(name, str))

    def press(self, name, within=None):
        self.button(name, within).first.tap()
        self.catch_up()

    def pixel(self, where):
        """Of a point on the table, or of the piece with that name."""
        if isinstance(where, str):
            box = self.piece(where).locator(".halo").bounding_box()
            return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        return tuple(self.page.evaluate(PIXEL, list(where)))

    def tap(self, where):
        self.page.touchscreen.tap(*self.pixel(where))
        self.catch_up()

    def drag(self, start, end):
        self.stroke((self.pixel(start), self.pixel(end)))

    def stroke(self, *fingers):
        """Each finger goes from one pixel to another."""
        for kind, share in (("touchStart", 0), ("touchMove", 0.5), ("touchMove", 1)):
            points = [
                {"id": n, "x": x + (to_x - x) * share, "y": y + (to_y - y) * share}
                for n, ((x, y), (to_x, to_y)) in enumerate(fingers)
            ]
            self._fingers.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        self._fingers.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        self.catch_up()

    def choose(self, setting, choice):
        self.press("Menu")
        self.press(choice, self.page.get_by_role("group", name=setting))
        self.press("Close")

    def offer(self, action, piece=None):
        return next(
            (a for a in self.game["actions"] if a["id"] == action and piece in (None, a["piece"])), None
        )

    def select(self, name):
        """Tapping an enemy of the selected piece compares the two, so it may take a second tap."""
        for _ in range(2):
            if not self.panel.get_by_role("region", name=name, exact=True).count():
                self.tap(name)

    def take(self, action, piece=None):
        """Finds the button for an action, wherever the page has put it."""
        offer = self.offer(action, piece)
        assert offer, f"{action} is not on offer: {self.game['headline']}"
        if offer["piece"] and not offer["primary"]:
            self.select(offer["piece"])
        if offer["minor"]:
            self.press("More" if offer["piece"] else "Menu")
        self.press_label(offer["label"])

    def press_label(self, label):
        """A button may also bear its odds and its reason."""
        words = self.page.get_by_text(re.compile(rf"^{re.escape(label)}$".replace("/", r"\/")))
        self.page.get_by_role("button").filter(has=words).last.tap()
        self.catch_up()

    def roll(self, *dice):
        for value in dice:
            self.press(str(value), self.panel)

    def check_layout(self):
        faults = self.page.evaluate(LAYOUT_FAULTS)
        assert faults == [], faults
