"""Uses an installed Table Umpire from outside the checkout: a report, the demo, and a scan of its picture.

Run it with the environment's own Python, and name the checkout.
"""

import importlib.metadata
import importlib.util
import json
import runpy
import subprocess
import sys
import time
from pathlib import Path

checkout = Path(sys.argv[1]).resolve()
package = Path(importlib.util.find_spec("tableumpire").origin).parent
assert checkout not in package.parents, f"{package} is the checkout, not an installation"
claimed = {file.parts[0] for file in importlib.metadata.files("table-umpire")} - {".."}
assert {name for name in claimed if not name.endswith(".dist-info")} == {"tableumpire"}, claimed

for name in ("board", "calibration", "rules", "vision", "web"):
    Path(f"{name}.py").write_text("raise SystemExit('a file of the player was imported')")
report = f"import tableumpire; assert tableumpire.report({str(package / 'samples' / 'raid.toml')!r})['pairs']"
subprocess.run([sys.executable, "-c", report], check=True)

serving = runpy.run_path(str(checkout / "tests" / "serving.py"))
command = str(Path(sys.executable).with_name("tableumpire"))

with serving["Program"]("demo", start=lambda arguments: serving["afresh"](arguments, [command])) as demo:
    tablet, end = serving["Tablet"](demo.link), time.monotonic() + 60
    while any(piece["tracking"] != "seen" for piece in tablet.view()["game"]["pieces"]):
        assert time.monotonic() < end, "the demo's camera did not find every piece"
        time.sleep(0.2)
    for path in (checkout / "web" / "static").rglob("*.*"):
        tablet.open("/" + path.relative_to(checkout / "web").as_posix()).close()
    tablet.tap(type="act", action="table:pause")
    with tablet.open("/api/photos/pause.jpg") as photo:
        Path("table.jpg").write_bytes(photo.read())
    roster = {piece["name"] for piece in tablet.view()["game"]["pieces"]}

scan = [command, "scan", "table.jpg", "--scenario", package / "samples" / "raid.toml", "--json"]
found = {piece["name"] for piece in json.loads(subprocess.check_output(scan))["pieces"]}
assert found == roster, f"the scan missed {roster - found}"
subprocess.run([command, "doctor", "--data-dir", "data"], check=True)
