"""Score `tableumpire track` against filmed games with known truth, one row per kind of game.

    python score_games.py FOLDER/games/*            add --steps to list each step that goes wrong

A game is a list of steps (a move, a charge, a roll, a casualty…). Each is judged on its `check`
frame, a second or two after the hands have left. A piece is right within a quarter inch. It shows
when 60% of its tag does, or a half of its base's area of the figure itself.

followed %   of the moves whose piece shows at both ends, those that are right at the check
reported %   those for which exactly one move was reported, of the right length to a quarter inch
false moves  moves reported for a piece that nobody touched in that step
placed %     of all pieces on the table at all checks, those that are right
misled       pieces ever "seen" more than half an inch from where they stand, or when off the table
stale        moves whose piece is wrong at the check and yet is not "missing"
p95 mm       the miss of the moves followed
removed %    casualties that are "missing" at the check
rolls %      rolls reported once, with every value right; "bad rolls" are wrong or invented ones
             (a roll with a null in it, and its other values right, is neither)
Three untagged team-mates who are moved in one go may be taken for one another.
"""

import math
from collections import Counter, defaultdict

from scoring import INCH, NEAR, command_line, finish, gap, track


def shows(piece: dict) -> bool:
    return piece["visible"] >= 0.6 or piece["body"] >= 0.5


def mates(truth: dict, name: str) -> list[str]:
    return truth["alike"] if name in truth["alike"] else [name]


def miss_of(truth: dict, said: dict[str, dict], piece: dict) -> float:
    there = [said[n] for n in mates(truth, piece["name"]) if n in said and said[n]["state"] != "missing"]
    return min((gap(p, piece) for p in there), default=math.inf)


def tally(truth: dict, frames: list[dict], row: dict[str, list]) -> list[str]:
    standing, fps, faults, misled, first = {p["name"]: p for p in truth["pieces"]}, truth["fps"], [], set(), 0
    for step in truth["steps"]:
        last = round(step["check"] * fps)
        during, first = frames[first : last + 1], last + 1
        said = {p["name"]: p for p in frames[last]["pieces"]}
        moves = [m for frame in during for m in frame["moves"]]
        showed = {name for name, piece in standing.items() if shows(piece)}
        standing |= {m["name"]: m for m in step.get("moves", [])}
        standing.pop(step.get("removed"), None)

        miss = {name: miss_of(truth, said, piece) for name, piece in standing.items()}
        row["placed"] += [miss[name] <= NEAR for name in standing]
        for name, piece in said.items():
            if piece["state"] == "seen" and not any(
                n in standing and gap(piece, standing[n]) <= 2 * NEAR for n in mates(truth, name)
            ):
                misled.add(name)
        touched = {m["name"] for m in step.get("moves", [])}
        wrong = [f"{m['name']} was not touched" for m in moves if m["name"] not in touched]
        row["false moves"] += wrong
        for move in step.get("moves", []):
            name = move["name"]
            right = miss[name] <= NEAR
            if not right and said.get(name, {}).get("state") in ("seen", "covered"):
                row["stale"].append(name)
            if name in showed and shows(move):
                mine = [m["distance"] for m in moves if m["name"] == name]
                row["followed"].append(right)
                row["reported"].append(
                    right
                    and len(mine) == 1
                    and (name in truth["alike"] or abs(mine[0] - move["distance"]) <= NEAR)
                )
                row["mm"] += [miss[name] * INCH] if right else []
                wrong += (
                    [] if row["reported"][-1] else [f"{name} is {miss[name]:.2f} in out, with moves {mine}"]
                )
        if "removed" in step:
            row["removed"].append(said.get(step["removed"], {}).get("state") == "missing")
        rolls = [Counter(r["values"]) for frame in during for r in frame.get("rolls", [])]
        thrown = Counter(step.get("roll", []))
        if thrown and step["visible"] >= 0.9:
            row["rolls"].append(rolls == [thrown])
            wrong += (
                []
                if rolls == [thrown]
                else [f"{step['roll']} was read as {[list(r.elements()) for r in rolls]}"]
            )
        row["bad rolls"] += rolls[1:] + [
            r for r in rolls[:1] if r.total() != thrown.total() or set(r - thrown) - {None}
        ]
        faults += [f"{step['touched']:5.1f} s, {step['what']}: {'; '.join(wrong)}"] if wrong else []
    row["misled"] += misled
    return faults


def summary(row: dict[str, list]) -> dict[str, float]:
    def share(key: str) -> float:
        return 100 * sum(row[key]) / len(row[key]) if row[key] else math.nan

    return {
        "moves": len(row["followed"]),
        "followed %": share("followed"),
        "reported %": share("reported"),
        "false moves": len(row["false moves"]),
        "placed %": share("placed"),
        "misled": len(row["misled"]),
        "stale": len(row["stale"]),
        "p95 mm": sorted(row["mm"])[math.ceil(0.95 * len(row["mm"])) - 1] if row["mm"] else math.nan,
        "removed %": share("removed"),
        "rolls %": share("rolls"),
        "bad rolls": len(row["bad rolls"]),
    }


if __name__ == "__main__":
    parser = command_line(__doc__)
    parser.add_argument("--steps", action="store_true")
    args = parser.parse_args()
    rows: dict[str, dict[str, list]] = defaultdict(lambda: defaultdict(list))
    for game in args.paths:
        for fault in tally(*track(args.command, game), rows[game.name.rsplit("-", 1)[0]]):
            if args.steps:
                print(game.name, fault)
    finish({kind: summary(row) for kind, row in rows.items()}, args.require)
