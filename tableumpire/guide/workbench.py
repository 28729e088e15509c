"""A scenario being worked on. Each change is checked and stored before it is acknowledged."""

import threading
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable
from dataclasses import asdict
from secrets import token_hex
from typing import NamedTuple

from tableumpire.board.groups import group_of
from tableumpire.board.inputs.errors import BadInput
from tableumpire.board.inputs.file_names import file_stem
from tableumpire.board.inputs.files import decode_text
from tableumpire.board.terrain import USUAL_HEIGHT
from tableumpire.board.wording import Message, Units
from tableumpire.calibration.advice import advise
from tableumpire.calibration.kit import Paper, kit_pdf, lettering_warnings, tabs_pdf
from tableumpire.calibration.tag_choice import most_distinct
from tableumpire.guide.cameras import Cameras
from tableumpire.guide.changes import changed
from tableumpire.guide.shelf import EMPTY, Shelf
from tableumpire.guide.tracing import TRACED_ON_TOP
from tableumpire.guide.walk_round import WalkRound
from tableumpire.play.umpire import Umpire
from tableumpire.rules.engine.amending import STRANDED
from tableumpire.rules.engine.installed import all_rulesets, ruleset_named
from tableumpire.rules.scenarios.forces_file import read_forces
from tableumpire.rules.scenarios.roster import scenario_for, with_roster
from tableumpire.rules.scenarios.roster_changes import roster_changes
from tableumpire.rules.scenarios.scenario import USUAL_RULESET, Scenario
from tableumpire.rules.scenarios.scenario_file import parse_scenario, scenario_toml
from tableumpire.web.looks import looks_of
from tableumpire.web.setup import edits
from tableumpire.web.setup.guide import Json

_UNDO_STEPS = 200


class _Step(NamedTuple):
    before: Scenario
    after: Scenario
    id_before: str
    id_after: str


def shown(scenario: Scenario) -> Json:
    """As the guide's page draws it."""
    return {**scenario.model_dump(mode="json"), "looks": looks_of(scenario)}


class Workbench(ABC):
    in_play: bool

    def __init__(self, host: Umpire, shelf: Shelf, cameras: Cameras) -> None:
        self._host, self._shelf, self.cameras = host, shelf, cameras
        self._lock = threading.RLock()
        self._steps: deque[_Step] = deque(maxlen=_UNDO_STEPS)
        self._keys: deque[str] = deque(maxlen=_UNDO_STEPS)
        self.walk_round = WalkRound(lambda: (self.id, self.scenario), self._change)

    @property
    @abstractmethod
    def scenario(self) -> Scenario: ...

    @property
    @abstractmethod
    def id(self) -> str:
        """Stays the same while a scenario is worked on, and changes when another takes its place."""

    @abstractmethod
    def _store(self, scenario: Scenario, id: str) -> None: ...

    @abstractmethod
    def play(self, scenario: Scenario) -> None:
        """Starts a game on this one's table. The game in play stays among the saved games."""

    def state(self) -> Json:
        with self._lock:
            id, scenario, can_undo = self.id, self.scenario, self._can_undo()
        playing = self._host.scenario()
        return {
            "id": id,
            "scenario": shown(scenario),
            "rulesets": {name: {"title": r.title, "about": r.about} for name, r in all_rulesets().items()},
            "catalogue": ruleset_named(scenario.ruleset).catalogue(scenario),
            "fixed_sides": bool(ruleset_named(scenario.ruleset).fixed_sides),
            "kinds": {
                kind: {"height": height, "on_top": kind in TRACED_ON_TOP}
                for kind, height in USUAL_HEIGHT.items()
            },
            "parts": {
                feature.name: [part.name for part in group_of(feature, scenario.terrain)[1:]]
                for feature in scenario.terrain
            },
            "in_play": self.in_play,
            "playing": playing.name if playing else None,
            "can_undo": can_undo,
        }

    def edit(self, edit: edits.Edit, key: str) -> None:
        with self._lock:
            if key in self._keys:
                return
            if isinstance(edit, edits.Undo):
                self._undo()
            elif isinstance(edit, edits.Begin):
                self._begin(self._sample(edit.sample) if edit.sample else EMPTY)
            else:
                self._change(lambda scenario: changed(scenario, edit))
            self._keys.append(key)

    def import_roster(self, data: bytes, name: str) -> Json:
        def enlisted(scenario: Scenario) -> Scenario:
            # A first roster full of suits or sentries shows which rules are meant.
            if (scenario.ruleset == USUAL_RULESET or roster.is_army) and not (
                scenario.pieces or scenario.options or self.in_play
            ):
                scenario = scenario.but(ruleset=scenario_for(roster, scenario.name).ruleset)
            return with_roster(scenario, roster, most_distinct)

        with self._lock:
            before = self.scenario
            roster = read_forces(data, name, before)
            self._change(enlisted)
            after = self.scenario
        warnings = list(roster.warnings)
        if after.ruleset != before.ruleset:
            warnings.append(f"{name} is a roster for other rules, so the rules have changed to suit it.")
        return {"warnings": warnings, **roster_changes(before, after)._asdict()}

    def import_scenario(self, data: bytes, name: str) -> None:
        self._begin(parse_scenario(decode_text(data, name), name))

    def advice(self, rig: edits.Rig) -> Json:
        scenario = self.scenario
        advice = advise(scenario.table, (rig.width, rig.height), rig.view)
        return {**asdict(advice), "warnings": lettering_warnings(scenario.name, scenario.pieces)}

    def kit(self, paper: Paper, only_tabs: bool, units: Units) -> tuple[str, bytes]:
        scenario = self.scenario
        if only_tabs and all(piece.code is None for piece in scenario.pieces):
            raise BadInput("No figure has a tag yet. Add some under Forces.")
        pdf = (tabs_pdf if only_tabs else kit_pdf)(
            scenario.name, scenario.table, scenario.pieces, paper, units
        )
        return f"{file_stem(scenario.name, 'scenario')}-{'tabs' if only_tabs else 'kit'}.pdf", pdf

    def toml(self) -> tuple[str, bytes]:
        scenario = self.scenario
        return f"{file_stem(scenario.name, 'scenario')}.toml", scenario_toml(scenario).encode()

    def save(self) -> str:
        with self._lock:
            return str(self._shelf.save(self.scenario, self.id))

    def look(self, camera: str | None, units: Units) -> Json:
        return self.cameras.look(camera, self.scenario, units)

    def plan(self, camera: str | None) -> bytes | None:
        return self.cameras.set_up(camera).preview.plan(self.scenario.table)

    def place_camera(self, camera: str | None, placing: edits.Placing) -> None:
        self.cameras.set_up(camera).preview.place(placing, self.scenario.table)

    def _change(self, change: Callable[[Scenario], Scenario], id: str | None = None) -> None:
        with self._lock:
            step = _Step(before := self.scenario, change(before), self.id, id or self.id)
            if step.after != before:
                self._store(step.after, step.id_after)
                self._steps.append(step)

    def _can_undo(self) -> bool:
        """Not once something else has changed the scenario: a rule, or another game."""
        last = self._steps[-1] if self._steps else None
        return last is not None and (last.after, last.id_after) == (self.scenario, self.id)

    def _undo(self) -> None:
        if not self._can_undo():
            raise BadInput("There is nothing to undo.")
        self._store(self._steps[-1].before, self._steps[-1].id_before)
        self._steps.pop()

    def _begin(self, scenario: Scenario) -> None:
        if self.in_play:
            raise BadInput("A game is in play on this scenario. Choose New game to start from another.")
        with self._lock:
            # Undo does not outlast the program, and the shelf does.
            if scenario != self.scenario:
                self._shelf.keep(self.scenario)
            self._change(lambda _: scenario, token_hex(8))

    def _sample(self, name: str) -> Scenario:
        if scenario := self._shelf.scenarios().get(name):
            return scenario
        raise BadInput("That scenario is no longer there. Choose another.")


class NextGame(Workbench):
    """Its scenario is kept on disk, so that set-up can be left and taken up again."""

    in_play = False

    def __init__(self, host: Umpire, shelf: Shelf) -> None:
        super().__init__(host, shelf, Cameras(host, in_play=False))
        self._scenario, self._id = shelf.draft(), token_hex(8)
        self.started: dict[str, str] = {}  # the game that each draft became, by their ids

    @property
    def scenario(self) -> Scenario:
        return self._scenario

    @property
    def id(self) -> str:
        return self._id

    def start(self) -> None:
        """The scenario goes on the shelf, and the guide is cleared, so a second tap starts no second game."""
        with self._lock:
            if not self._scenario.pieces:
                raise BadInput("There is nobody on the table yet. Add some figures under Forces.")
            self.play(self._scenario)

    def play(self, scenario: Scenario) -> None:
        with self._lock:
            self._shelf.keep(self._scenario, self._id)
            self._host.start(scenario, as_drafted=True)
            self.started[self._id] = self._host.snapshot().game_id
            self._store(EMPTY, token_hex(8))
            self._steps.clear()

    def just_measure(self, asked: edits.JustMeasure) -> None:
        with self._lock:
            preview = self.cameras.set_up(None).preview
            if asked.corners_px is None:
                preview.check_cards(asked.table)
            preview.place(edits.Placing(corners_px=asked.corners_px), asked.table)
            self._host.start(EMPTY.but(name="Just measure", table=asked.table), as_drafted=True)

    def _store(self, scenario: Scenario, id: str) -> None:
        self._shelf.keep_draft(scenario)
        self._scenario, self._id = scenario, id


class GameInPlay(Workbench):
    """Each change goes straight into the game."""

    in_play = True

    @property
    def scenario(self) -> Scenario:
        if scenario := self._host.scenario():
            return scenario
        raise BadInput("No game is in play. Reload the page.")

    @property
    def id(self) -> str:
        return self._host.snapshot().game_id

    def play(self, scenario: Scenario) -> None:
        self._host.start(scenario)

    def edit(self, edit: edits.Edit, key: str) -> None:
        if isinstance(edit, edits.ChangePiece) and edit.keys.get("name", edit.name) != edit.name:
            raise BadInput(
                f"The game knows {edit.name} by that name, and would forget its place and what has "
                "befallen it. To start it afresh, remove it and add it under the new name."
            )
        super().edit(edit, key)

    def state(self) -> Json:
        game = self._host.snapshot().game
        reasons = [errand.why for errand in game.errands] if game else []
        return {
            **super().state(),
            "stranded": [why for why in reasons if isinstance(why, Message) and why.id == STRANDED],
        }

    def _store(self, scenario: Scenario, id: str) -> None:
        if scenario.ruleset != self.scenario.ruleset:
            raise BadInput("The rules cannot change in mid-game. Choose New game.")
        self._host.amend(scenario)
