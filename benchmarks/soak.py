"""The demo under load, on loopback: twenty screens, a quarter of them stalled, while a raider keeps moving.

python benchmarks/soak.py [--minutes 5]
"""

import argparse
import signal
import statistics
import sys
import threading
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import psutil

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
from tests.serving import Program, Tablet

LIVE_SCREENS, STALLED_SCREENS = 15, 5
SPOTS = ([20, 6], [22, 8])


def follow(tablet: Tablet, stop: threading.Event) -> None:
    """Reads the stream and renews it, as a page does."""
    with suppress(OSError):
        while not stop.is_set():
            for _ in tablet.views():
                if stop.is_set():
                    return


def play(tablet: Tablet, process: psutil.Process, seconds: float) -> str:
    requests, moves, end = [], [], time.monotonic() + seconds
    while time.monotonic() < end:
        began, to = time.monotonic(), SPOTS[len(moves) % 2]
        tablet.tap(type="drag", piece="Bravo 1", to=to)
        while time.monotonic() < began + 20:
            asked = time.perf_counter()
            view = tablet.view()
            requests.append(time.perf_counter() - asked)
            tablet.open("/api/picture.jpg").close()
            place = next(each["place"] for each in view["game"]["pieces"] if each["name"] == "Bravo 1")
            if abs(place["x"] - to[0]) < 0.25:
                break
            time.sleep(0.1)
        moves.append(time.monotonic() - began)
    return (
        f"{view['camera']['rate']:>9} {statistics.median(moves):>15.2f}"
        f" {1000 * statistics.quantiles(requests, n=20)[-1]:>15.1f}"
        f" {process.memory_info().rss / 1e6:>7.0f} {process.num_threads():>8}"
    )


def main(minutes: int) -> None:
    stop = threading.Event()
    with Program("demo") as demo, ExitStack() as stalled:
        tablet, process = Tablet(demo.link), psutil.Process(demo.process.pid)
        time.sleep(3)
        print(f"{'':22} {'frames/s':>9} {'drag to seen, s':>15} {'request p95, ms':>15}      MB  threads")
        print(f"{'no screens':22} {play(tablet, process, 30)}")
        for _ in range(LIVE_SCREENS):
            threading.Thread(target=follow, args=(tablet, stop), daemon=True).start()
        for minute in range(1, minutes + 1):
            stalled.close()
            for _ in range(STALLED_SCREENS):
                stalled.enter_context(tablet.open("/api/events"))
            print(f"{f'20 screens, minute {minute}':22} {play(tablet, process, 60)}", flush=True)
        stop.set()
        began = time.monotonic()
        demo.process.send_signal(signal.SIGINT)
        demo.process.wait(30)
        print(f"Ctrl-C ended it in {time.monotonic() - began:.2f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=int, default=5, choices=range(1, 61), metavar="1-60")
    main(parser.parse_args().minutes)
