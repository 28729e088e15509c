"""From tags that have been read and fitted to readings of their pieces."""

import math
from collections.abc import Sequence

import numpy as np

from tableumpire.board.ground import Board, Floats
from tableumpire.board.inputs.fields import MM_PER_INCH
from tableumpire.board.pieces import Piece, Stance
from tableumpire.calibration.camera import Camera
from tableumpire.vision.readings import Reading, Sighting, Tab
from tableumpire.vision.spots import Codes, Fitted, pairs
from tableumpire.vision.tags.print_runs import Runs, any_run, runs_among
from tableumpire.vision.tags.standing import Rays, stand
from tableumpire.vision.tags.tabs import Lie, frames_of, lie_of

# A standard deviation: what the fit's own misses do not show, such as the lens's finer faults, and JPEG's.
_UNSEEN_INCHES = 0.08 / MM_PER_INCH
# The pose expects cards to lie within 0.6 mm until they show otherwise. On a club's table it is nearer 1 mm.
_LESS_CARE = 1.35
# Of a tag's size, for each share of it that is shaded or covered.
_MARRED = 0.03


class Placer:
    """For one table. It remembers how large each tag has looked, from which it knows the print runs."""

    def __init__(self, board: Board, print_scale: float) -> None:
        self._board, self._cards = board, math.log(print_scale)
        self._sizes: dict[int | str, tuple[float, float, complex]] = {}
        self._runs = any_run(self._cards)

    def place(
        self, camera: Camera, pieces: Sequence[Piece], tags: Fitted, before: Floats | None = None
    ) -> list[Reading]:
        """`before` is the height at which each piece was, if it is being measured again."""
        if not pieces:
            return []
        lie = lie_of(camera, self._board, pieces, tags.spots, tags.covariance)
        lie.size_variance[:] += (_MARRED * (1 - tags.match)) ** 2
        if any(code not in self._sizes for code in tags.codes):
            self._learn(camera, tags.codes, lie)
        rays = _rays(camera, lie, self._runs)
        points, errors, runs = stand(self._board, rays, before)
        # On a tab that was printed small, the base may be on its outline or a full length from the tag.
        errors = np.hypot(errors, 1.2 * self._runs.sizes[runs] * [piece.tag_behind for piece in pieces])
        believed = np.arange(len(pieces)), runs
        sightings = zip(
            rays.foot.tolist(),
            rays.lean.tolist(),
            rays.covariance,
            rays.heights[believed].tolist(),
            rays.deviations[believed].tolist(),
            strict=True,
        )
        stances = np.column_stack([points, lie.facing, errors]).tolist()
        scales = np.exp(_sizes_at(camera, lie, points[:, 2]))
        tabs = zip(
            frames_of(camera, lie, points).tolist(), scales.tolist(), tags.margin.tolist(), strict=True
        )
        return [
            Reading(piece.name, Stance(*stance), tab=Tab(*tab), sighting=Sighting(*sighting))
            for piece, stance, tab, sighting in zip(pieces, stances, tabs, sightings, strict=True)
        ]

    def _learn(self, camera: Camera, codes: Codes, lie: Lie) -> None:
        traced = stand(self._board, _rays(camera, lie, any_run(self._cards)), untraced=False)
        sizes = _sizes_at(camera, lie, traced.points[:, 2])
        for code, size, deviation, place in zip(
            codes, sizes, np.sqrt(lie.size_variance), lie.centres, strict=True
        ):
            self._sizes[code] = size, deviation, place
        sizes, deviations, places = map(np.array, zip(*self._sizes.values(), strict=True))
        self._runs = runs_among(sizes, deviations, places, self._cards)


def _sizes_at(camera: Camera, lie: Lie, z: Floats) -> Floats:
    """The logarithm of each tag's printed scale, if its piece stands at that height."""
    return np.asarray(lie.size + np.log(np.maximum(1 - (z - lie.reach[:, 2]) / camera.position[2], 1e-3)))


def _rays(camera: Camera, lie: Lie, runs: Runs) -> Rays:
    above = camera.position[2]
    lean = (lie.centres - complex(*camera.position[:2])) / above
    foot = lie.centres + lie.reach[:, 0] + 1j * lie.reach[:, 1] + lean * lie.reach[:, 2]
    below_lens = above * np.exp(runs.sizes - lie.size[:, None])
    tags = above - below_lens
    # A size gives a height as a share of the camera's, which may itself be in doubt.
    variances = below_lens**2 * (lie.size_variance[:, None] + runs.deviations**2)
    variances += (tags / above) ** 2 * camera.covariance[5, 5]
    z = tags[:, 0].clip(0, 0.8 * above)
    covariance = lie.covariance + _LESS_CARE * camera.doubt(
        np.column_stack([pairs(lie.centres - lean * z), z])
    )
    covariance += np.eye(2) * _UNSEEN_INCHES**2
    return Rays(foot, lean, covariance, tags + lie.reach[:, 2, None], np.sqrt(variances), runs.shares)
