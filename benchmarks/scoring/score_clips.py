"""Score `tableumpire track` against clips with known truth.

    python score_clips.py FOLDER/clips/*

Judged from the first second on, on pieces and dice of which at least 90% shows.
lost         pieces ever absent or "missing" while at rest: before a touch, or from a second after it
ghosts       pieces reported that are not on the table
drift mm     the furthest a piece at rest is ever reported from where it stands; "turn deg" likewise
wobble mm    the most an untouched piece's position wanders before the camera is knocked
moves %      real moves reported exactly once; "false moves" are all the others
distance mm  the worst error in a move's length
settle s     the longest wait, after the hand has left, for a move to be reported
removed s    the same wait for a casualty to become "missing"
dice %       how often a red or green die is in place with its value, hands or not
bad dice     frames with a red or green die that is not there, or has another value
"""

import math
from pathlib import Path

from scoring import INCH, MARKERS, NEAR, SHOWS, command_line, finish, gap, track


def resting(thing: dict, change: dict | None, now: float) -> dict | None:
    """Where a thing stands at that moment; None while it is handled, or once it is removed."""
    if change is None or now < change["touched"]:
        return thing
    return change if now > change["clear"] + 1 and change["what"] != "remove" else None


def score_pieces(truth: dict, frames: list[dict]) -> dict[str, float]:
    fps, changes = truth["fps"], {c.get("name"): c for c in truth["changes"]}
    lost, drift, turn, wobble = set(), 0.0, 0.0, 0.0
    for piece in (p for p in truth["pieces"] if p["visible"] >= SHOWS):
        first = None
        for n, frame in list(enumerate(frames))[fps:]:
            spot = resting(piece, changes.get(piece["name"]), n / fps)
            if spot is None:
                continue
            seen = next((p for p in frame["pieces"] if p["name"] == piece["name"]), None)
            if seen is None or seen["state"] == "missing" or math.isnan(gap(seen, spot)):
                lost.add(piece["name"])
                continue
            first = first or seen
            drift = max(drift, gap(seen, spot))
            if "facing" in spot:
                turn = max(turn, abs((seen["facing"] - spot["facing"] + 180) % 360 - 180))
            if spot is piece and n / fps < truth["bump"]:
                wobble = max(wobble, gap(seen, first))
    ghosts = {p["name"] for f in frames for p in f["pieces"]} - {p["name"] for p in truth["pieces"]}
    return {
        "lost": len(lost),
        "ghosts": len(ghosts),
        "drift mm": drift * INCH,
        "turn deg": turn,
        "wobble mm": wobble * INCH,
    }


def score_changes(truth: dict, frames: list[dict]) -> dict[str, float]:
    reported = [(n / truth["fps"], move) for n, frame in enumerate(frames) for move in frame["moves"]]
    real = [c for c in truth["changes"] if c["what"] == "move"]
    errors, waits = [], []
    for change in real:
        mine = [(when, m) for when, m in reported if m["name"] == change["name"]]
        if len(mine) == 1 and mine[0][0] >= change["touched"]:
            errors.append(abs(mine[0][1]["distance"] - change["distance"]) * INCH)
            waits.append(max(0.0, mine[0][0] - change["clear"]))
    casualty = next(c for c in truth["changes"] if c["what"] == "remove")
    present = [
        n
        for n, f in enumerate(frames)
        if any(p["name"] == casualty["name"] and p["state"] != "missing" for p in f["pieces"])
    ]
    return {
        "moves %": 100 * len(errors) / len(real),
        "false moves": len(reported) - len(errors),
        "distance mm": max(errors, default=math.inf),
        "settle s": max(waits, default=math.inf),
        "removed s": max(0.0, present[-1] / truth["fps"] - casualty["clear"]) if present else math.inf,
    }


def score_dice(truth: dict, frames: list[dict]) -> dict[str, float]:
    change = next(c for c in truth["changes"] if c["what"] == "die")
    right, bad = [], 0
    for n, frame in list(enumerate(frames))[truth["fps"] :]:
        unexplained = [d for d in frame["dice"] if d["colour"] in MARKERS]
        for die in (d for d in truth["dice"] if d["colour"] in MARKERS):
            moved = die["colour"] == "red" and die["value"] == change["value"]
            spot = resting(die, change if moved else None, n / truth["fps"])
            there = [
                d
                for d in unexplained
                if d["colour"] == die["colour"]
                and d["value"] in (die["value"], None)
                and any(gap(d, s) <= NEAR for s in ([spot] if spot else [die, change]))
            ]
            if spot and die["visible"] >= SHOWS:
                right.append(any(d["value"] for d in there))
            for found in there[: 1 if spot else 2]:
                unexplained.remove(found)
        bad += bool(unexplained)
    return {"dice %": 100 * sum(right) / len(right), "bad dice": bad}


def score(command: str, clip: Path) -> dict[str, float]:
    truth, frames = track(command, clip)
    return score_pieces(truth, frames) | score_changes(truth, frames) | score_dice(truth, frames)


if __name__ == "__main__":
    args = command_line(__doc__).parse_args()
    finish({clip.name: score(args.command, clip) for clip in args.paths}, args.require)
