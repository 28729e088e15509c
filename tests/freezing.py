"""Records what a release stores and offers, for test_promises.py to hold later ones to.

python -m tests.freezing format-2    adds that folder of stored files, and adds to the public names
python -m tests.freezing             only adds to the public names
"""

import inspect
import json
import sys
import tempfile
from contextlib import closing
from pathlib import Path
from random import Random

import click
import numpy as np
from pydantic import TypeAdapter

import tableumpire
from tableumpire.calibration.lens import Lens
from tableumpire.calibration.lens_file import load_lens, save_lens
from tableumpire.calibration.rig_file import Corners, Rig, StoredDevice, load_rig, save_rig
from tableumpire.cli import cli
from tableumpire.dashboard import Dashboard
from tableumpire.rules.engine.commands import Redo, Tap, Undo
from tableumpire.rules.scenarios.scenario_file import load_scenario, save_scenario
from tableumpire.rules.skirmish.battle import battle_of
from tableumpire.rules.stealth.raid import raid_of
from tableumpire.rules.storage.sitting import Sitting
from tableumpire.web.view import View
from tests.rules.playing import random_command, yard
from tests.rules.stealth.rolled import untried

FIXTURES = Path(__file__).parent / "fixtures"
PUBLIC = FIXTURES / "public-names.txt"
SAMPLES = Path(tableumpire.__file__).parent / "samples"


def contents(path):
    """All that the program makes of a stored file, as JSON."""
    if path.suffix == ".umpire":
        sitting = Sitting.restore(path, Random(0))
        with closing(sitting.journal):
            return {
                "game": sitting.game.model_dump(mode="json"),
                "log": [str(event.text) for event in sitting.history.newest_events()],
                "steps": [len(sitting.history.done), len(sitting.history.undone)],
                "photos": {label: jpeg.hex() for label, jpeg in sitting.journal.photos().items()},
                "warning": sitting.warning,
            }
    if path.suffix == ".yml":
        lens = load_lens(path)
        return [lens.matrix.tolist(), lens.distortion.ravel().tolist(), list(lens.size)]
    return (load_rig if path.name == "rig.toml" else load_scenario)(path).model_dump(mode="json")


def public_names():
    names = set(_flags(cli, "tableumpire"))
    for name in tableumpire.__all__:
        thing = getattr(tableumpire, name)
        arguments = inspect.signature(thing).parameters if inspect.isfunction(thing) else ()
        names |= {f"python {name}", *(f"python {name} {each}" for each in arguments)}
    with tempfile.TemporaryDirectory() as folder, Dashboard(Path(folder)) as dashboard:
        for rule in dashboard.app.url_map.iter_rules():
            if not rule.rule.startswith(("/api/setup", "/static")):
                names |= {f"route {method} {rule.rule}" for method in rule.methods & {"GET", "POST"}}
    for label, shape, mode in (("view", View, "serialization"), ("tap", Tap, "validation")):
        schema = TypeAdapter(shape).json_schema(mode=mode)
        for title, part in {"": schema, **schema["$defs"]}.items():
            names |= {f"{label} {title}.{key}" for key in part.get("properties", ())}
    return names


def _flags(command, called):
    yield called
    for option in command.params:
        yield from (f"{called} {flag}" for flag in option.opts if flag.startswith("-"))
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            yield from _flags(command.get_command(context, name), f"{called} {name}")


def _play(scenario, path, until):
    """At random, to the first moment of that kind. A photo, an undo and a redo are stored on the way."""
    for seed in range(100):
        random = Random(seed)
        path.unlink(missing_ok=True)
        sitting = Sitting.begin(scenario, path, random)
        with closing(sitting.journal):
            sitting.journal.keep_photo("turn-1", b"\xff\xd8\xff\xd9")
            for n in range(150):
                sitting.tell(random_command(sitting.game, random), key=f"tap-{n}")
                if n == 5:
                    sitting.tell(Undo())
                    sitting.tell(Redo())
                if n > 20 and until(sitting.game):
                    return
                if sitting.game.outcome:
                    break
    raise RuntimeError(f"no game came to the moment wanted for {path.name}")


def _is_hunting(game):
    hunt = raid_of(game).hunt
    return hunt and any(trail.elsewhere for trail in hunt.trails) and not game.outcome


def freeze(folder):
    folder.mkdir()
    raid, meeting = load_scenario(SAMPLES / "raid.toml"), load_scenario(SAMPLES / "meeting.toml")
    for name, scenario in {"raid": raid, "meeting": meeting, "yard": yard()}.items():
        save_scenario(scenario, folder / f"{name}.toml")
    lens = Lens(
        np.array([[1370, 0, 959.1], [0, 1371, 533], [0, 0, 1]]),
        np.array([-0.09, 0.03, 0, 0, 0]),
        (1920, 1080),
    )
    save_lens(lens, folder / "lens.yml")
    pixels = (468, 1034), (1444, 1041), (1451, 74), (488, 58)
    webcam = StoredDevice(
        name="HD Webcam", height=50, corners=Corners(size=lens.size, table=(36, 36), pixels=pixels)
    )
    save_rig(Rig().using(webcam).with_lens(webcam.name, lens.size, lens), folder / "rig.toml")
    handover = raid.but(options={**raid.options, "combat": "sf-skirmish"})
    blind = untried(raid.but(options={**raid.options, "pressure": "blind"}), "rescue", hardest=True)
    save_scenario(blind, folder / "rolled.toml")
    for name, scenario, until in (
        ("rolled-blind-and-hunted", blind, _is_hunting),
        ("measuring", yard(), lambda game: any(piece.move for piece in game.pieces.values())),
        ("raid-with-errands", raid, lambda game: game.turn > 1 and game.errands),
        ("raid-handed-over", handover, lambda game: battle_of(game).activation),
        (
            "skirmish-in-mid-roll",
            meeting,
            lambda game: game.turn > 1 and game.question and game.question.replies,
        ),
    ):
        _play(scenario, folder / f"{name}.umpire", until)
    for path in sorted(folder.iterdir()):
        path.with_name(f"{path.name}.json").write_text(json.dumps(contents(path)) + "\n")


if __name__ == "__main__":
    for name in sys.argv[1:]:
        freeze(FIXTURES / name)
    known = set(PUBLIC.read_text().splitlines()) if PUBLIC.exists() else set()
    PUBLIC.write_text("".join(f"{name}\n" for name in sorted(known | public_names())))
