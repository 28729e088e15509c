"""A scenario laid out under a simulated camera."""

import math
import threading
from collections import deque
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import Literal

import cv2
import numpy as np

from tableumpire.board.inputs.fields import MM_PER_INCH, Point
from tableumpire.board.pieces import Die, Stance, turn_between
from tableumpire.calibration.lens import Lens
from tableumpire.rules.scenarios.scenario import Scenario
from tableumpire.rules.stealth.setup.keys import Markers
from tableumpire.simulation import models
from tableumpire.simulation.optics import Viewpoint, spin
from tableumpire.simulation.scenery import Scenery, plant_trees
from tableumpire.simulation.sprites import Box, Colour, Sprite, overlap, window
from tableumpire.simulation.wear import Wear, attitude
from tableumpire.vision.readings import Image

_PAINTS: tuple[Colour, ...] = ((150, 104, 70), (70, 140, 176), (140, 84, 128), (150, 150, 150))
_REACH_SECONDS, _CARRY_SECONDS = 0.3, 0.45
_SWAYS_PER_SECOND = 1.3
_NOISE_LEVELS = 7  # evenly spread, which is a standard deviation of 2
_NOISE_SHIFTS = 4096


@dataclass
class _Errand:
    """A hand comes to `start`, goes to `end` and leaves. With a name, it carries that piece."""

    name: str | None
    end: Stance
    seconds: float
    start: Stance | None = None
    begun: float = 0.0


class SimulatedTable:
    """Any thread may call any method. Time passes only in `draw`."""

    def __init__(
        self,
        scenario: Scenario,
        size: tuple[int, int] = (1920, 1080),
        seed: int = 0,
        tilt: float = 3.0,
        felt: bool = False,
    ) -> None:
        self.board = scenario.board
        self._roster = {piece.name: piece for piece in scenario.pieces}
        self._paints = {side: _PAINTS[n % len(_PAINTS)] for n, side in enumerate(scenario.sides)}
        self._lock = threading.RLock()
        self._random = random = np.random.default_rng(seed)
        self._view = Viewpoint.over(scenario.table, size, tilt, random)
        self._scenery = Scenery(self.board, random, felt)
        self._trees = plant_trees(self.board, random)
        self._noise = random.integers(0, _NOISE_LEVELS, size[0] * size[1] * 3 + _NOISE_SHIFTS, np.uint8)
        self._cards = {
            number: Stance(
                x + random.normal(0, 0.015), y + random.normal(0, 0.015), 0, random.normal(90, 0.5)
            )
            for number, (x, y) in scenario.table.anchor_centres().items()
        }
        self._stances = {p.name: self.board.stance(*p.at, p.facing, z=p.z) for p in scenario.pieces if p.at}
        self._dice: dict[Die, tuple[float, float]] = {}  # and how each is turned and tilted
        self._books: list[tuple[Stance, float]] = []
        self._playing_cards: list[Stance] = []
        self._copies: list[tuple[str, Stance]] = []
        self._wear: dict[str, Wear] = {}
        self._sway_px = self._defocus_px = 0.0
        self._errands: deque[_Errand] = deque()
        self._light: Colour | None = None
        self._set_the_scene()
        markers = scenario.keyed(Markers)
        for point in markers.patrol_points:
            self.put_die("red", point.number, *point.at)
        for noise in markers.noises:
            self.put_die("green", 1, *noise.at)

    @property
    def lens(self) -> Lens:
        """What a perfect calibration of this camera would give."""
        focal, (x, y) = self._view.focal, self._view.centre
        matrix = np.array([[focal, 0, x], [0, focal, y], [0, 0, 1]])
        return Lens(matrix, self._view.distortion, self._view.size)

    @property
    def stances(self) -> dict[str, Stance]:
        """The truth, for tests to compare with."""
        with self._lock:
            return dict(self._stances)

    @property
    def dice(self) -> list[Die]:
        with self._lock:
            return list(self._dice)

    @property
    def busy(self) -> bool:
        """Whether a hand has yet to finish."""
        return bool(self._errands)

    def put(self, name: str, x: float, y: float, facing: float = 0.0, z: float = 0.0) -> None:
        with self._lock:
            self.lift(name)
            self._stances[name] = self.board.stance(x, y, facing, z=z)

    def lift(self, name: str) -> None:
        if name not in self._roster:
            raise KeyError(name)
        with self._lock:
            self._errands = deque(errand for errand in self._errands if errand.name != name)
            self._stances.pop(name, None)

    def put_copy(self, name: str, x: float, y: float, facing: float = 0.0) -> None:
        """A second miniature with that piece's tag."""
        with self._lock:
            self._copies.append((name, self.board.stance(x, y, facing)))

    def wear(self, name: str, wear: Wear) -> None:
        with self._lock:
            self._wear[name] = wear

    def wear_all(self, most_bend: float = 30.0) -> None:
        with self._lock:
            self._wear = {name: Wear.of_use(self._random, most_bend) for name in self._roster}

    def lift_anchors(self, numbers: Iterable[int] = range(8)) -> None:
        with self._lock:
            for number in numbers:
                self._cards.pop(number, None)

    def carry(self, name: str, x: float, y: float, facing: float = 0.0, z: float = 0.0) -> None:
        """A hand moves the piece, in about a second, once it has done what it was asked before."""
        if name not in self._roster:
            raise KeyError(name)
        with self._lock:
            self._errands.append(_Errand(name, self.board.stance(x, y, facing, z=z), _CARRY_SECONDS))

    def reach(self, x: float, y: float, seconds: float = 0.5) -> None:
        """A hand comes, stays that long with its palm over the point, and touches nothing."""
        with self._lock:
            self._errands.append(_Errand(None, self.board.stance(x, y), seconds))

    def put_die(
        self, colour: Literal["red", "green"], value: int, x: float, y: float, tilt: float = 0
    ) -> None:
        """It takes the place of any die that lay there. A cocked one has a `tilt`, in degrees."""
        with self._lock:
            self.lift_die(x, y)
            die = Die(colour, value, x, y, self.board.ground_height(x, y))
            self._dice[die] = self._random.uniform(0, 360 if tilt else 90), tilt

    def lift_die(self, x: float, y: float) -> None:
        side = self.board.table.die_mm / MM_PER_INCH
        with self._lock:
            self._dice = {d: turn for d, turn in self._dice.items() if math.dist((d.x, d.y), (x, y)) > side}

    def cover(self, x: float, y: float, side: float = 4.0) -> None:
        """Leaves a book there, until `uncover`."""
        with self._lock:
            self._books.append((self.board.stance(x, y), side))

    def lay_card_on(self, name: str) -> None:
        """Leaves a playing card on the figure's head, over his tag, until `uncover`."""
        with self._lock:
            at, piece = self._stances[name], self._roster[name]
            x, y = at.point - spin(at.facing)[:2, 0] * piece.tag_behind / 2
            self._playing_cards.append(Stance(x, y, at.z + piece.elevation + piece.height, at.facing + 10))

    def uncover(self) -> None:
        with self._lock:
            self._books.clear()
            self._playing_cards.clear()

    def light(self, blue: float, green: float, red: float) -> None:
        """Changes the lamps. 1, 1, 1 is how they began."""
        self._light = blue, green, red

    def sway(self, pixels: float) -> None:
        """From now on the boom swings the picture that far each way. 0 stills it."""
        self._sway_px = pixels

    def defocus(self, pixels: float) -> None:
        """Blurs the picture, by that standard deviation. 0 is sharp."""
        self._defocus_px = pixels

    def knock(self, degrees: float = 1.0) -> None:
        with self._lock:
            self._view = self._view.knocked(degrees, self._random)
            self._set_the_scene()

    def photo_from(self, bearing: float, elevation: float = 50.0) -> Image:
        """Takes the camera there, in degrees from the table's middle, and leaves it."""
        table = self.board.table
        outward = spin(bearing) @ spin(-elevation, 1) @ (1, 0, 0)
        middle, away = (
            np.array([table.width, table.depth, 0]) / 2,
            1.05 * math.hypot(table.width, table.depth),
        )
        with self._lock:
            self._view = self._view.held_at(
                middle + away * outward, middle + 0.06 * away * outward * (1, 1, 0)
            )
            self._set_the_scene()
            return self.draw(0)

    def draw(self, seconds: float) -> Image:
        with self._lock:
            moving = self._run_errand(seconds)
            self._repaint()
            picture = self._still.copy()
            for sprite in moving:
                sprite.lay_on(picture, None, (0, 0, *self._view.size))
            shift = self._random.integers(_NOISE_SHIFTS)
        if self._sway_px:
            phase = 2 * math.pi * _SWAYS_PER_SECOND * seconds
            right, down = self._sway_px * math.sin(phase), self._sway_px * 0.5 * math.sin(0.77 * phase)
            picture = self._view.swung(picture, right, down)
        if self._defocus_px:
            cv2.GaussianBlur(picture, (0, 0), self._defocus_px, picture)
        if self._light:
            cv2.transform(picture, np.diag(self._light), picture)
        cv2.add(picture, self._noise[shift : shift + picture.size].reshape(picture.shape), picture)
        return picture

    def _set_the_scene(self) -> None:
        self._backdrop, self._heights = self._scenery.draw(self._view)
        self._still = self._backdrop.copy()
        self._sprites: dict[Hashable, list[Sprite]] = {}

    def _repaint(self) -> None:
        """Brings the still picture up to date, painting only where something came or went."""
        wanted: dict[Hashable, list[Sprite]] = {}
        view, table, had = self._view, self.board.table, self._sprites
        for number, card in self._cards.items():
            wanted[card] = had.get(card) or [models.anchor_card(view, card, number, table.dictionary)]
        for name, stance in (*self._stances.items(), *self._copies):
            standing = name, stance, self._wear.get(name)
            wanted[standing] = had.get(standing) or self._figure(name, stance)
        for die, lie in self._dice.items():
            wanted[die, lie] = had.get((die, lie)) or [
                models.die(view, die, *lie, table.die_mm / MM_PER_INCH)
            ]
        for book in self._books:
            wanted[book] = had.get(book) or [models.book(view, *book)]
        for card in self._playing_cards:
            wanted[card] = had.get(card) or [models.playing_card(view, card)]
        if wanted.keys() == had.keys() - set(self._trees) and had:
            return
        small = [sprite.box for sprites in wanted.values() for sprite in sprites]
        for n, tree in enumerate(self._trees):
            foot = self.board.stance(tree.x, tree.y)
            sprites = had.get(tree) or [models.tree(view, foot, tree.radius, tree.height, n)]
            # Players lift a tree out to make room for a figure.
            if not any(overlap(_core(sprites[0].box), _core(box)) for box in small):
                wanted[tree] = sprites
        layers = sorted((sprite for sprites in wanted.values() for sprite in sprites), key=lambda s: s.z)
        for changed in wanted.keys() ^ had.keys():
            for stale in wanted.get(changed) or had[changed]:
                if box := overlap(stale.box, (0, 0, *view.size)):
                    self._still[window(box)] = self._backdrop[window(box)]
                    for sprite in layers:
                        sprite.lay_on(self._still, self._heights, box)
        self._sprites = wanted

    def _figure(self, name: str, stance: Stance) -> list[Sprite]:
        piece, wear = self._roster[name], self._wear.get(name, Wear())
        turn, paint = attitude(self.board, stance), self._paints[piece.side]
        return models.figure(self._view, stance, turn, piece, paint, wear, self.board.table.dictionary)

    def _run_errand(self, seconds: float) -> list[Sprite]:
        """Moves the hand on, and gives whatever is in the air."""
        if not self._errands:
            return []
        errand = self._errands[0]
        name, end = errand.name, errand.end
        if errand.start is None:
            errand.start, errand.begun = self._stances.get(name or "", end), seconds
        spent = seconds - errand.begun - _REACH_SECONDS
        along = min(max(spent / errand.seconds, 0.0), 1.0)
        at = _between(errand.start, end, along)
        carried = []
        if name and along == 1:
            self._stances[name] = end
        elif name and along > 0:
            self._stances.pop(name, None)
            carried = sorted(self._figure(name, at), key=lambda sprite: sprite.z)
        withdrawn = max(-spent, spent - errand.seconds, 0) / _REACH_SECONDS
        if spent > 0 and withdrawn >= 1:
            self._errands.popleft()
            return []
        return [*carried, self._hand(at, errand.start.point, withdrawn, 0.0 if name else 3.0)]

    def _hand(self, at: Stance, first: Point, withdrawn: float, beyond: float) -> Sprite:
        """It comes in over the near or the far edge, whichever is closer to where it is first wanted."""
        depth = self.board.table.depth
        inward, inside = (1, at.y) if first[1] < depth / 2 else (-1, depth - at.y)
        y = at.y + inward * (beyond - withdrawn**2 * (inside + beyond + 4))
        tips = Stance(at.x, y, at.z + 1.5, inward * 90 + 8)
        return models.hand(self._view, tips, max(inside + beyond + 6, 12))


def _between(start: Stance, end: Stance, along: float) -> Stance:
    eased = along * along * (3 - 2 * along)
    x, y, z = (a + (b - a) * eased for a, b in zip(start[:3], end[:3], strict=True))
    facing = start.facing + turn_between(start.facing, end.facing) * eased
    return Stance(x, y, z + 1.2 * math.sin(math.pi * along), facing)


def _core(box: Box) -> Box:
    """Without the clear rim that every sprite has."""
    left, top, right, bottom = box
    rim = min(right - left, bottom - top) // 8
    return left + rim, top + rim, right - rim, bottom - rim
