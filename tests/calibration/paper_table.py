"""Level pieces of paper seen through a lens, drawn pixel by pixel with none of the product's geometry."""

import cv2
import numpy as np

from tableumpire.board.ground import Board
from tableumpire.board.table import Table
from tableumpire.calibration.lens import Lens

MM = 1 / 25.4
PAPER, INK, MAT = 215, 35, (95, 125, 110)
FINE = 3  # rays to a pixel, each way


class PaperTable:
    """24 by 18 inches under a 960×720 camera: 1.3 pixels to the millimetre, a little more than usual."""

    def __init__(self, *terrain, tilt=3, roll=2, away=24, k1=-0.08, mat=MAT, **table):
        self.board = Board(Table(**{"width": 24, "depth": 18, **table}), terrain)
        self.table, self.size = self.board.table, (960, 720)
        matrix = np.array([[780, 0, 483], [0, 780, 356], [0, 0, 1.0]])
        self.lens = Lens(matrix, np.array([k1, 0.02, 0, 0, 0]), self.size)
        self.aim(tilt, roll, away)
        self._mat, self._sheets = mat, []

    def aim(self, tilt, roll, away=24):
        down = cv2.Rodrigues(np.array([np.pi + np.radians(tilt), 0, 0]))[0]
        self.rotation = cv2.Rodrigues(np.array([0, 0, np.radians(roll)]))[0] @ down
        self.position = np.array([self.table.width / 2, self.table.depth / 2, 0]) - away * self.rotation[2]

    def pixels(self, points):
        turn, shift = cv2.Rodrigues(self.rotation)[0], -self.rotation @ self.position
        return cv2.projectPoints(
            np.array(points, float), turn, shift, self.lens.matrix, self.lens.distortion
        )[0][:, 0]

    def lay_cards(self, codes=range(8), careless_mm=0.0, scale=1.0, seed=0):
        random = np.random.default_rng(seed)
        for code in codes:
            dx, dy, turn = random.normal(size=3) * careless_mm
            x, y = self.table.anchor_centres()[code]
            self.lay_tag(code, x + dx * MM, y + dy * MM, 90 + 2 * turn, 60 * scale)
        return self

    def lay_tag(self, code, x, y, facing=90, mm=18, z=0, paper=PAPER, ink=INK):
        dictionary = cv2.aruco.getPredefinedDictionary(getattr(cv2.aruco, self.table.dictionary))
        across = dictionary.markerSize + 2
        white = np.pad(dictionary.generateImageMarker(code, 6 * across) > 0, across, constant_values=True)
        self.lay(np.where(white[..., None], paper, ink), x, y, facing, mm * 4 / 3, z)

    def stand(self, piece, x, y, facing=90, z=0, scale=1.0, **colours):
        length = piece.base_mm[1] if isinstance(piece.base_mm, tuple) else piece.base_mm
        if piece.mount == "top":
            behind, z = 0, z + piece.height_mm * MM + piece.elevation
        else:
            behind = (length / 2 + piece.tag_mm * 2 / 3) * MM
        turn = np.radians(facing)
        place = x - behind * np.cos(turn), y - behind * np.sin(turn)
        self.lay_tag(piece.aruco, *place, facing, piece.tag_mm * scale, z, **colours)
        return place

    def lay(self, picture, x, y, facing=90, mm=18, z=0):
        """A square picture with its top towards `facing`, over whatever is there."""
        self._sheets.append((np.atleast_3d(picture), complex(x, y), np.radians(facing - 90), mm * MM, z))

    def cover(self, x, y, mm, colour=(45, 60, 40), facing=90):
        self.lay([[colour]], x, y, facing, mm)

    def photo(self, blur=0.6, noise=2, seed=0):
        image = np.full((*self.size[::-1], 3), self._mat, np.float32)
        for sheet in self._sheets:
            self._draw(image, *sheet)
        grain = np.random.default_rng(seed).standard_normal((*image.shape[:2], 1), np.float32)
        return (cv2.GaussianBlur(image, (0, 0), blur) + noise * grain).clip(0, 255).astype(np.uint8)

    def _draw(self, image, picture, centre, turn, side, z):
        corners = centre + side * np.exp(1j * turn) * np.array([1 + 1j, 1 - 1j, -1 - 1j, -1 + 1j]) / 2
        outline = self.pixels([(corner.real, corner.imag, z) for corner in corners])
        (x0, y0), (x1, y1) = np.clip([outline.min(0) - 2, outline.max(0) + 3], 0, self.size).astype(int)
        if x0 == x1 or y0 == y1:
            return
        fine = (np.mgrid[y0 * FINE : y1 * FINE, x0 * FINE : x1 * FINE][::-1] + 0.5) / FINE - 0.5
        flat = cv2.undistortPoints(
            fine.reshape(2, -1).T[:, None].copy(), self.lens.matrix, self.lens.distortion
        )
        rays = flat[:, 0] @ self.rotation[:2] + self.rotation[2]
        hits = self.position + rays * ((z - self.position[2]) / rays[:, 2:])
        local = ((hits[:, 0] + 1j * hits[:, 1] - centre) * np.exp(-1j * turn) / side).reshape(fine.shape[1:])
        on = (np.abs(local.real) < 0.5) & (np.abs(local.imag) < 0.5)
        part = image[y0:y1, x0:x1].repeat(FINE, 0).repeat(FINE, 1)
        rows, columns = ((0.5 + way) * len(picture) for way in (-local.imag[on], local.real[on]))
        part[on] = picture[rows.astype(int), columns.astype(int)]
        image[y0:y1, x0:x1] = cv2.resize(part, (x1 - x0, y1 - y0), interpolation=cv2.INTER_AREA)

    def worst_miss(self, camera, z=0):
        """In inches, over a grid of places on the table."""
        places = np.array(
            [
                (x, y, z)
                for x in (2, self.table.width / 2, self.table.width - 2)
                for y in (2, self.table.depth - 2)
            ]
        )
        return np.linalg.norm(camera.table_from_pixel(self.pixels(places), z) - places, axis=1).max()
