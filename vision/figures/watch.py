"""When to compare the table with how it was, and what that says of the pieces whose tags are not in sight."""

import math

import cv2
import numpy as np

from tableumpire.board.ground import Bools, Floats
from tableumpire.board.pieces import Piece, Stance
from tableumpire.vision.evidence import Departure, FigureLook, SeenFigure
from tableumpire.vision.figures.changes import Base, Change, When
from tableumpire.vision.figures.footing import heights_at, is_behind_terrain, shown_at, stance_of
from tableumpire.vision.figures.plate import Patch, Plate
from tableumpire.vision.observing.hiding import is_among_trees, is_bare_ground
from tableumpire.vision.observing.overview import Area, Overview
from tableumpire.vision.observing.tones import Mask, square
from tableumpire.vision.readings import Image
from tableumpire.vision.tracks import Beliefs, Track

_CALM_SECONDS = 0.19
_LOOK_SECONDS = 0.35
# A figure that has been lifted is looked for this long. After that only one with no tag is.
_CARRY_SECONDS = 20.0
# Strengths: of a base that is worth telling of, and of the rim that confirms a tap.
_FAINTEST, _CONFIRMS = 0.36, 0.25
_WITHOUT_RIM = 0.5  # the strength of a plain departure that shows none
# Shares of 255: how much has changed where a piece was, and anywhere else. A grey figure changes little.
_SLIGHT, _PLAIN = 25, 60
# The grain of a dark place seldom reaches this anywhere, and the middle of a figure nearly always does.
# It is for places that a hand was seen near, and for the rest.
_BEYOND_GRAIN = 110, 160
_MOST_FAINT, _HAND_SECONDS = 3, 6.0
# Detail that correlates this well has not been moved.
_UNMOVED = 0.8
# A figure that looks this much as it did, on a rim that has not moved, has only been turned or lit anew.
_SAME_LOOK = 0.85
_SLACK_INCHES, _TAP_INCHES = 0.1, 0.17
# Against the finger's, on where a base is.
_RIMS_SAY = 0.6
# A piece that was tapped may stand on a crate that nobody traced.
_CRATE_INCHES = 1.5
# Square inches. A larger change is a book or a sleeve, and only the pieces under it are of interest.
_LARGEST_CHANGE = 150

_Blob = tuple[Area, Mask]  # a change, and its cells there


class FigureWatch:
    def __init__(self, overview: Overview, image: Image, seconds: float) -> None:
        self._overview, self._plate = overview, Plate(overview, image)
        self._last, self._worked = seconds, -math.inf
        self._lifted: dict[str, float] = {}  # when each of those went whose tags have not been read since
        self.unfinished = False  # a hand was in at the last look, or a change had not come to rest
        self.filled: list[Area] = []  # where the last look found that something had been put down
        self._touched: set[str] = set()
        self._hidden: set[str] = set()
        self._missing: set[str] = set()
        self._unsought: set[str] = set()  # missing, and the faintest changes have not been searched for them
        self._sought: dict[str, Stance] = {}  # the player's places that have been looked at

    def look(self, image: Image, beliefs: Beliefs, seconds: float) -> FigureLook | None:
        overview, self.filled = self._overview, []
        self._beliefs, self._roster = beliefs, {piece.name: piece for piece in beliefs.roster}
        if confirmed := self._confirm_taps(image, seconds):
            return FigureLook(confirmed=confirmed)
        if not self.is_due(seconds):
            return None
        since, self._last = self._last - _CALM_SECONDS, seconds
        missing = {each.name for each in beliefs.pieces if each.state == "missing"}
        self._unsought = (self._unsought | (missing - self._missing)) & missing
        self._missing = missing
        if overview.last_stir > since or self.unfinished or self._unsought:
            return self._compare(image, seconds)
        # Nothing has stirred, so whoever a blur had hidden is as he was.
        covered = {
            each.name for each in beliefs.pieces if (each.known_by, each.state) == ("figure", "covered")
        }
        return FigureLook(unchanged=covered - self._hidden) if covered - self._hidden else None

    def is_due(self, seconds: float) -> bool:
        """As soon as the table is at rest, and otherwise now and then."""
        calm = self._last - _CALM_SECONDS < self._overview.last_stir <= seconds - _CALM_SECONDS
        return calm or seconds - self._last >= _LOOK_SECONDS

    def has_worked(self, seconds: float) -> bool:
        """Whether that frame went on a close look."""
        return self._worked == seconds

    def _unread(self) -> list[Track]:
        return [each for each in self._beliefs.pieces if not each.is_read]

    def _compare(self, image: Image, seconds: float) -> FigureLook:
        overview, plate = self._overview, self._plate
        changed = plate.changes()
        clear = (overview.near_cover == 0) & (overview.stirred <= seconds - _CALM_SECONDS)
        blobs, faint, waiting = self._blobs(changed, clear, seconds)
        look = FigureLook(complete=not (overview.has_cover or waiting.any()))
        self.unfinished = not look.complete
        patches: list[tuple[Area, Patch, Mask]] = []
        vacated = self._check_pieces(image, changed, clear & ~waiting, look, patches)
        self._lifted |= dict.fromkeys([*self._unsought, *(each.name for each in look.departures)], seconds)
        sought = self._is_anyone_sought(look, seconds)

        def examine(area: Area, patch: Patch, cells: Mask) -> None:
            patches.append((area, patch, cells))
            core = plate.magnified(cells & (changed[area.window] > _PLAIN))
            if area.cells > _LARGEST_CHANGE * overview.per_inch**2 or patch.likeness(core) >= _UNMOVED:
                return
            if patch.gain_in_detail(core) > 0:
                self.filled.append(area)
            if sought:
                change = self._change(patch)
                look.arrivals += self._figures(change, "now")
                if not any(area.holds_cell(*cell) for cell in vacated):
                    look.strays += self._figures(change, "before")

        for area, cells in blobs:
            examine(area, plate.patch(image, area), cells)
        if self._unsought and look.complete and not self.filled:
            self._unsought = set()
            for each in self._likeliest(image, faint):
                examine(*each)
        if patches:
            self._worked = seconds
        keeps = clear & ~waiting
        for track in self._beliefs.pieces:
            if track.name in self._hidden:
                # What is under a card is judged when the card has gone.
                keeps[overview.around(*self._cell(track.stance), 1.2).window] = False
        for area, patch, cells in patches:
            plate.keep(area, patch, cells & keeps[area.window])
        return look

    def _likeliest(self, image: Image, faint: list[_Blob]) -> list[tuple[Area, Patch, Mask]]:
        """A tag in the shade is no plainer than grain. But it has more detail."""
        drawn = [(area, self._plate.patch(image, area), cells) for area, cells in faint]
        drawn.sort(key=lambda each: -each[1].gain_in_detail(self._plate.magnified(each[2])))
        return drawn[:_MOST_FAINT]

    def _blobs(self, changed: Mask, clear: Bools, seconds: float) -> tuple[list[_Blob], list[_Blob], Bools]:
        """The plain changes that are at rest; the faint that a hand was near; and restless cells."""
        overview, table = self._overview, self._beliefs.board.table
        plain, waiting, blobs, faint = changed > _PLAIN, np.zeros_like(clear), list[_Blob](), list[_Blob]()
        grown = overview.near(plain, 0.35).view(np.uint8)
        for outline in cv2.findContours(grown, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
            x, y, across, down = cv2.boundingRect(outline)
            peak = int(changed[y : y + down, x : x + across].max())
            handled = overview.handled[y : y + down, x : x + across].max() > seconds - _HAND_SECONDS
            is_plain = peak >= _BEYOND_GRAIN[not handled]
            if not (is_plain or (handled and self._unsought)):
                continue
            area = Area(x, y, x + across, y + down).grown(2).inside(overview.whole)
            low, high = (
                overview.corner + np.array(corner) / overview.per_inch for corner in (area[:2], area[2:])
            )
            cells = np.zeros_like(grown[area.window])
            cv2.fillPoly(cells, [outline], (1,), offset=(-area.left, -area.top))
            if (high < 1).any() or (low > (table.width - 1, table.depth - 1)).any():
                continue
            if clear[area.window][(cells > 0) & plain[area.window]].all():
                (blobs if is_plain else faint).append((area, cells))
            elif is_plain:
                waiting[area.window] |= cells > 0
        return blobs, faint, waiting

    def _check_pieces(
        self,
        image: Image,
        changed: Mask,
        ready: Bools,
        look: FigureLook,
        patches: list[tuple[Area, Patch, Mask]],
    ) -> list[tuple[int, int]]:
        """Adds who has gone to the look, and what was drawn for it to the patches. Gives the cells left."""
        overview, unread, vacated = self._overview, self._unread(), []
        rows, columns = overview.cells_of(np.array([each.stance[:3] for each in unread]).reshape(-1, 3))
        for track, *cell in zip(unread, rows.tolist(), columns.tolist(), strict=True):
            row, column = cell
            if not ready[row, column]:
                self._touched.add(track.name)
                continue
            radius, before = _radius(self._roster[track.name]), len(look.departures)
            self._hidden.discard(track.name)
            if changed[overview.around(row, column, radius / 2).window].max() > _SLIGHT:
                reach = radius + (1.2 if track.known_by == "player" else 0.7)
                area = overview.around(row, column, reach).inside(overview.whole)
                patch, cells = self._plate.patch(image, area), np.zeros_like(changed[area.window])
                cv2.circle(
                    cells, (column - area.left, row - area.top), round(radius * overview.per_inch), (1,), -1
                )
                patches.append((area, patch, np.asarray(cv2.dilate(cells, square(3)), np.uint8)))
                likeness = patch.likeness(self._plate.magnified(cells))
                if likeness < _UNMOVED and not self._is_replaced(track):
                    self._judge(track, self._change(patch), likeness, look)
            if len(look.departures) > before:
                vacated.append((row, column))
            elif track.name not in look.hidden:
                look.unchanged.add(track.name)
        self._hidden |= look.hidden
        look.touched = set(self._touched)
        if look.complete:
            self._touched.clear()
        return vacated

    def _is_replaced(self, track: Track) -> bool:
        """Whatever changes at the spot of one who is missing is then the other's doing."""
        return track.state == "missing" and any(
            each.state != "missing" and each.stance.gap(track.stance) < _radius(self._roster[track.name])
            for each in self._beliefs.pieces
        )

    def _cell(self, stance: Stance) -> tuple[int, int]:
        row, column = self._overview.cells_of(np.array(stance[:3]))
        return int(row), int(column)

    def _is_anyone_sought(self, look: FigureLook, seconds: float) -> bool:
        unread = {each.name for each in self._unread()}
        self._lifted = {
            name: then
            for name, then in self._lifted.items()
            if name in unread and seconds - then < _CARRY_SECONDS
        }
        return bool(self._lifted) or any(
            each.state != "seen" and (self._roster[each.name].code is None or each.name in look.touched)
            for each in self._beliefs.pieces
        )

    def _change(self, patch: Patch) -> Change:
        return Change(patch, self._overview.camera.position, [piece.height for piece in self._beliefs.roster])

    def _judge(self, track: Track, change: Change, likeness: float, look: FigureLook) -> None:
        """Whether the piece has left, is covered, or something else stands there."""
        radius, (ends, reach) = _radius(self._roster[track.name]), self._where_it_may_show(track)
        gone = change.base_near("before", radius, ends, reach)
        # A grey figure on grey ground may show by his rim alone.
        if gone.body < 0.25 and gone.rim < _CONFIRMS:
            return
        if change.surrounds(gone.point, radius) > 0.85:
            look.hidden.add(track.name)
            return
        there = np.array([gone.point, gone.point])
        was, stays = (
            change.base_near(when, radius, there, _SLACK_INCHES, False) for when in ("before", "now")
        )
        stands = stays.rim > max(_CONFIRMS, 0.6 * was.rim) and gone.rim < was.rim / 2
        if stands and gone.body < 0.6:
            return  # a neighbour leans over it, or its shadow does
        filled = stands or (
            gone.body > 0.8
            and not is_bare_ground(*change.colours_at(gone.point, radius))
            and not is_among_trees(self._beliefs.board, track.stance)
        )
        colours = change.look("before", gone.point, radius)
        # A black figure's colours and detail swing with the exposure, but his shape does not.
        if filled and (
            change.resemblance(gone.point, radius) > _UNMOVED
            or colours @ change.look("now", gone.point, radius) > _SAME_LOOK
        ):
            return
        # His place is known, so no rim is needed: a neighbour's shadow or rifle leaves most of his detail.
        strength = max(gone.strength, _WITHOUT_RIM * (gone.body > likeness and not stands))
        look.departures.append(Departure(track.name, strength, colours, filled))
        if filled:
            # One figure put where another stood leaves the rim as it was.
            look.arrivals.append(self._figure(change, "now", stays._replace(body=gone.body), radius))

    def _where_it_may_show(self, track: Track) -> tuple[Floats, float]:
        x, y, z = track.stance[:3]
        tapped = track.known_by == "player"
        top = max(z + _CRATE_INCHES, *heights_at(self._beliefs.board, x, y)) if tapped else z
        ends = np.array([shown_at(self._overview.camera, x, y, height) for height in (z, top)])
        return ends, min(max(track.stance.error, _SLACK_INCHES), _TAP_INCHES) if not tapped else _TAP_INCHES

    def _figures(self, change: Change, when: When) -> list[SeenFigure]:
        return [
            self._figure(change, when, base, radius)
            for radius in sorted({_radius(self._roster[each.name]) for each in self._unread()})
            for base in change.bases(when, radius, _FAINTEST)
            if self._beliefs.board.table.holds(*base.point) or base.rim > _CONFIRMS
        ]

    def _figure(self, change: Change, when: When, base: Base, radius: float) -> SeenFigure:
        stance = stance_of(self._beliefs.board, self._overview.camera, base.point, base.rim, base.spread)
        return SeenFigure(stance, 2 * radius, base.strength, change.look(when, base.point, radius))

    def _confirm_taps(self, image: Image, seconds: float) -> dict[str, Stance]:
        """A few on each frame: is there a base where the player said, and on which floor?"""
        fresh = [
            each
            for each in self._beliefs.pieces
            if (each.known_by, each.state) == ("player", "covered")
            and self._sought.get(each.name) != each.stance
        ]
        confirmed, overview, board = {}, self._overview, self._beliefs.board
        for track in fresh[:6]:
            self._sought[track.name], self._worked = track.stance, seconds
            (x, y), radius, found = track.stance.point, _radius(self._roster[track.name]), []
            for z in [
                track.stance.z,
                *(each for each in heights_at(board, x, y) if each > track.stance.z + 0.5),
            ]:
                if not is_behind_terrain(board, overview.camera, np.array([x, y, z])):
                    area = overview.around(*self._cell(Stance(x, y, z)), radius + 0.5).inside(overview.whole)
                    change = self._change(self._plate.patch(image, area))
                    ends = np.array([shown_at(overview.camera, x, y, z)] * 2)
                    base = change.base_near("now", radius, ends, _TAP_INCHES, False)
                    found.append((base.rim, z, *(base.point - ends[0]).tolist()))
            if found and max(found)[0] >= _CONFIRMS:
                _, z, dx, dy = max(found)
                x, y = x + _RIMS_SAY * dx, y + _RIMS_SAY * dy
                confirmed[track.name] = track.stance._replace(x=x, y=y, z=z, error=_TAP_INCHES)
        return confirmed


def _radius(piece: Piece) -> float:
    return min(piece.base) / 2
