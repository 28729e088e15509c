"""The Terrain step's survey: photos gathered one by one, measured in the background, and offered."""

import logging
import threading
from collections.abc import Callable
from dataclasses import dataclass, field

from tableumpire.board.inputs.errors import BadInput
from tableumpire.board.table import Table
from tableumpire.board.wording import Text
from tableumpire.rules.scenarios.scenario import Scenario
from tableumpire.vision.jpegs import jpeg
from tableumpire.vision.photos import decode_photo
from tableumpire.vision.survey import Survey, check_size, survey
from tableumpire.vision.survey.offers import corrected, is_traced, named
from tableumpire.vision.survey.patches import Feature
from tableumpire.vision.survey.photos import (
    ENOUGH_PHOTOS,
    LEAST_PHOTOS,
    Placed,
    bearing,
    placed,
    sides_wanted,
)
from tableumpire.web.setup.guide import Json
from tableumpire.web.setup.walk_round import Correction

_log = logging.getLogger(__name__)
_MOST_REFUSALS_SHOWN = 10

Change = Callable[[Scenario], Scenario]


@dataclass
class _Walk:
    """Round one table. A measurement that outlives its walk writes to this, and nobody reads it."""

    of: tuple[str, Table]
    photos: list[Placed] = field(default_factory=list)
    refused: list[Text] = field(default_factory=list)
    progress: float | None = None  # while it is being measured
    found: Survey | None = None
    corrections: dict[int, Correction] = field(default_factory=dict)

    def correction(self, id: int) -> Correction:
        return self.corrections.get(id, Correction(id=id))


class WalkRound:
    """The photos are kept in memory only. `bench` gives the scenario being worked on, with its id."""

    def __init__(self, bench: Callable[[], tuple[str, Scenario]], change: Callable[[Change], None]) -> None:
        self._bench, self._change, self._lock = bench, change, threading.Lock()
        self._walk: _Walk | None = None
        # One measurement at a time, however often the walk is begun again.
        self._measuring = threading.Lock()

    def state(self) -> Json:
        with self._lock:
            walk, scenario = self._current()
            # In this order, as the measuring thread sets them in the other.
            progress, found, table = walk.progress, walk.found, scenario.table
            offers = _offers(walk, scenario)
            return {
                "photos": [{"name": photo.name, "bearing": bearing(photo, table)} for photo in walk.photos],
                "refused": [*walk.refused, *(found.warnings if found else ())],
                "wanted": sides_wanted(walk.photos, table),
                "least": LEAST_PHOTOS,
                "enough": ENOUGH_PHOTOS,
                "progress": progress,
                "measured": found is not None,
                "offers": [
                    {"id": id, "parts": parts, "left_out": walk.correction(id).left_out}
                    for id, parts in offers.items()
                ],
                "traced": len(found.features) - len(offers) if found else 0,
                "unmeasured": found.unmeasured if found else (),
            }

    def add_photo(self, data: bytes, name: str) -> None:
        """One that cannot be used is listed with its cause, so that the rest of a batch goes on."""
        with self._lock:
            walk, scenario = self._current()
            check_size(scenario.table)
            if walk.progress is not None:
                raise BadInput("The terrain is being measured. Add the photo when that is done.")
            # An iPad calls every photo that it takes image.jpg.
            if any(photo.name == name for photo in walk.photos):
                name = f"{name} ({len(walk.photos) + 1})"
            try:
                walk.photos.append(placed(name, decode_photo(data, name), scenario.table, walk.photos))
                walk.found, walk.corrections = None, {}
            except BadInput as error:
                walk.refused = [*walk.refused, error.text][-_MOST_REFUSALS_SHOWN:]

    def measure(self) -> None:
        with self._lock:
            walk, scenario = self._current()
            if walk.progress is None and walk.found is None:
                walk.progress = 0
                threading.Thread(
                    target=self._measure, args=(walk, scenario), name="survey", daemon=True
                ).start()

    def correct(self, correction: Correction) -> None:
        with self._lock:
            walk, scenario = self._current()
            if correction.id not in _offers(walk, scenario):
                raise BadInput("That is no longer on offer. Look at the list again.")
            given = correction.model_dump(exclude_unset=True)
            walk.corrections[correction.id] = walk.correction(correction.id).but(**given)

    def accept(self) -> None:
        """A second tap adds nothing, since all is then traced already."""
        with self._lock:
            walk, _ = self._current()

            def added(scenario: Scenario) -> Scenario:
                offers = _offers(walk, scenario).items()
                parts = [part for id, parts in offers if not walk.correction(id).left_out for part in parts]
                return scenario.but(terrain=(*scenario.terrain, *parts))

            self._change(added)

    def forget(self) -> None:
        with self._lock:
            self._walk = None

    def plan(self) -> bytes | None:
        with self._lock:
            found = self._current()[0].found
        return jpeg(found.plan) if found else None

    def _current(self) -> tuple[_Walk, Scenario]:
        id, scenario = self._bench()
        if self._walk is None or self._walk.of != (id, scenario.table):
            self._walk = _Walk((id, scenario.table))
        return self._walk, scenario

    def _measure(self, walk: _Walk, scenario: Scenario) -> None:
        def report(done: float) -> None:
            walk.progress = done

        try:
            with self._measuring:
                walk.found = survey(walk.photos, scenario.table, scenario.pieces, report)
        except BadInput as error:
            walk.refused.append(error.text)
        except Exception:
            _log.exception("The survey failed.")
            walk.refused.append("Measuring failed, by a fault of ours. Take another photo, or trace by hand.")
        finally:
            walk.progress = None


def _offers(walk: _Walk, scenario: Scenario) -> dict[int, Feature]:
    """What was found and is not yet in the scenario, as the player has corrected it."""
    new = {
        id: corrected(feature, walk.correction(id).kind, walk.correction(id).height)
        for id, feature in enumerate(walk.found.features if walk.found else ())
        if not is_traced(feature, scenario.terrain)
    }
    return dict(zip(new, named(list(new.values()), scenario.terrain), strict=True))
