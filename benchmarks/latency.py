"""How soon the page shows things, in real Chromium on loopback, with the sample raid on the simulated table.

python benchmarks/latency.py [--moves 60] [--browsers 1]

Eight screens are connected. `--browsers` of them are Chromium pages and the rest only read the stream, since
real tablets bring their own processors, and here every page shares the laptop's.
"""

import argparse
import os
import statistics
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from playwright.sync_api import Page, sync_playwright

from tableumpire.cli.demo import RAID
from tableumpire.dashboard import Dashboard
from tableumpire.devices import Optics
from tableumpire.rules.engine.commands import Act, DiceSeen, Drag, Seen
from tableumpire.rules.scenarios.scenario_file import load_scenario
from tableumpire.simulation import SimulatedSource, SimulatedTable
from tableumpire.vision.frames import Frame
from tests.browser.chromium import TABLET, launch
from tests.browser.screen import SLEEP
from tests.serving import Tablet

SCREENS, RAIDER = 8, "Bravo 1"
PAINTED = "new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(Date.now()))))"
# Leaves a promise of the time at which the raider has been painted at (x, y).
WATCH = f"""([name, x, y]) => {{
    const piece = document.querySelector(`[data-piece="${{name}}"]`);
    window.shown = new Promise((done) => {{
        const observer = new MutationObserver(() => {{
            const {{ e, f }} = new DOMMatrix(piece.style.transform);
            if (Math.hypot(e - x, f - y) > 0.25) return;
            observer.disconnect();
            done({PAINTED});
        }});
        observer.observe(piece, {{ attributes: true }});
    }});
}}"""
# Presses a button, and gives the milliseconds until a new danger map has been painted.
REDRAW = f"""async (label) => {{
    const drawn = () => document.querySelector(".danger-map .spotted")?.getAttribute("d");
    const [before, began] = [drawn(), Date.now()];
    [...document.querySelectorAll("button")].find((each) => each.textContent.trim() === label).click();
    await new Promise((done) => {{
        const isNew = () => drawn() && drawn() !== before;
        const observer = new MutationObserver(() => isNew() && done(observer.disconnect()));
        observer.observe(document.body, {{ subtree: true, childList: true, attributes: true }});
    }});
    return (await {PAINTED}) - began;
}}"""


class TimedSource(SimulatedSource):
    """Notes when it hands over each frame."""

    handed_over = 0.0

    def read(self, timeout: float) -> Frame | None:
        frame = super().read(timeout)
        self.handed_over = time.time()
        return frame


def spot(move: int) -> tuple[float, float]:
    """In the open near the raiders' edge, and never the same twice, so that no cache can answer."""
    return 17 + 3 * (move % 2) + 0.013 * move, 5 + 0.011 * move


def shown_at(page: Page) -> float:
    return page.evaluate("shown") / 1000


def settling(dashboard: Dashboard, pages: list[Page], moves: int) -> list[float]:
    """From the frame in which a move settles, before it is read, until each page has painted the move."""
    table, live = SimulatedTable(load_scenario(RAID)), dashboard.umpire.live
    source, hear, settled = TimedSource(table, idle_seconds=1e9), live.hear, []

    def timed_hear(readings: Sequence[Seen | DiceSeen], epoch: int) -> bool:
        if any(isinstance(each, Seen) and each.piece == RAIDER and each.at for each in readings):
            settled.append(source.handed_over)
        return hear(readings, epoch)

    live.hear = timed_hear
    dashboard.umpire.devices.attach(source, Optics(lens=table.lens))
    while not settled:
        time.sleep(0.1)
    times = []
    for move in range(moves):
        for page in pages:
            page.evaluate(WATCH, [RAIDER, *spot(move)])
        settled.clear()
        table.carry(RAIDER, *spot(move), 90)
        times += [1000 * (shown_at(page) - settled[0]) for page in pages]
    return times


def redrawing(dashboard: Dashboard, page: Page, moves: int) -> list[float]:
    """From the tap until the map is painted, now and after the sentries' move, each time for new sentries."""
    times = [page.evaluate(REDRAW, "Danger")]
    for move in range(moves - 1):
        dashboard.umpire.live.tap(Drag(piece="Patrol 1", to=(12 + 0.02 * move, 29), facing=240 + move))
        page.wait_for_timeout(300)
        times.append(page.evaluate(REDRAW, "Now" if move % 2 else "After they move"))
    page.get_by_role("button", name="Danger").click()
    return times


def waking(dashboard: Dashboard, page: Page, sleeps: int) -> list[float]:
    """From waking, with a stream that is dead but looks open, until the last of ten moves is painted."""
    times = []
    for sleep in range(sleeps):
        page.evaluate("fallAsleep()")
        places = [(14 + 0.5 * move, 2 + sleep % 2) for move in range(10)]
        for place in places:
            dashboard.umpire.live.tap(Drag(piece=RAIDER, to=place))
        page.evaluate(WATCH, [RAIDER, *places[-1]])
        began = time.time()
        page.evaluate("wakeUp(true)")
        times.append(1000 * (shown_at(page) - began))
        # The server frees the abandoned stream at its next ping.
        page.wait_for_timeout(1000)
    return times


def follow(link: str) -> None:
    """Reads the stream and renews it, as a page does."""
    with suppress(OSError):
        tablet = Tablet(link)
        while True:
            with tablet.open("/api/events") as stream:
                while stream.read1():
                    pass


def report(label: str, measure: Callable[[], list[float]]) -> None:
    times = measure()
    worst = statistics.quantiles(times, n=20, method="inclusive")[-1]
    print(f"{label:34} {len(times):>7} {statistics.median(times):>10.0f} {worst:>8.0f}", flush=True)


def main(moves: int, browsers: int) -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        Dashboard(Path(folder)) as dashboard,
        sync_playwright() as playwright,
    ):
        dashboard.umpire.start(load_scenario(RAID))
        dashboard.umpire.live.tap(Act(action="start"))
        dashboard.serve()
        browser = launch(playwright)
        pages = [
            browser.new_page(viewport={"width": TABLET[0], "height": TABLET[1]}) for _ in range(browsers)
        ]
        for number, page in enumerate(pages):
            page.add_init_script(SLEEP)
            page.goto(dashboard.link("player" if number else "umpire"))
            page.wait_for_selector(".piece")
        for _ in range(SCREENS - browsers):
            threading.Thread(target=follow, args=(dashboard.link("player"),), daemon=True).start()
        print(f"{'':34} {'samples':>7} {'median, ms':>10} {'p95, ms':>8}")
        report("a settled move is on the page", lambda: settling(dashboard, pages, moves))
        report("the danger map is redrawn", lambda: redrawing(dashboard, pages[0], moves))
        report("a page is right after waking", lambda: waking(dashboard, pages[0], max(2, moves // 3)))
        browser.close()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--moves", type=int, default=60)
    parser.add_argument("--browsers", type=int, default=1, choices=range(1, SCREENS + 1))
    arguments = parser.parse_args()
    main(max(2, arguments.moves), arguments.browsers)
