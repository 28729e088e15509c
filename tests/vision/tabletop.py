"""Dice and QR codes drawn through a pinhole, by other code than the dice networks were trained on."""

import cv2
import numpy as np
import segno

from tableumpire.board.ground import Board
from tableumpire.board.table import Table
from tableumpire.calibration.camera import Camera
from tableumpire.calibration.lens import Lens

RED, GREEN, BLUE, BLACK, WHITE = (35, 30, 190), (70, 150, 30), (170, 70, 30), (25, 25, 25), (235, 235, 235)
SAND = (110, 140, 160)
PIPS = {0: "", 1: "4", 2: "08", 3: "048", 4: "0268", 5: "02468", 6: "012678"}  # on a grid of nine
SQUARE = np.array([-1 + 1j, 1 + 1j, 1 - 1j, -1 - 1j]) / 2


def die_face(value, body=RED, ink=WHITE):
    face = np.full((100, 100, 3), body, np.uint8)
    for place in map(int, PIPS[value]):
        cv2.circle(face, (24 + 26 * (place % 3), 24 + 26 * (place // 3)), 9, ink, -1, cv2.LINE_AA)
    return face


def qr_picture(text, px_per_module=6, margin=4, **options):
    modules = np.pad(np.array(segno.make_qr(text, encoding="utf-8", **options).matrix), margin)
    return np.where(modules, 25, 230).astype(np.uint8).repeat(px_per_module, 0).repeat(px_per_module, 1)


class Tabletop:
    """A table of 18 by 18 inches, with the camera 24 inches from its middle."""

    def __init__(self, *terrain, px_per_inch=32, tilt=0, mat=SAND, **table):
        self.board = Board(Table(width=18, depth=18, **table), terrain)
        size, focal = 24 * px_per_inch, 24 * px_per_inch
        rotation = cv2.Rodrigues(np.array([np.pi + np.radians(tilt), 0, 0]))[0]
        lens = Lens(
            np.array([[focal, 0, size / 2], [0, focal, size / 2], [0, 0, 1]]), np.zeros(5), (size, size)
        )
        self.camera = Camera(lens, (size, size), rotation, np.array([9, 9, 0]) - 24 * rotation[2])
        self._canvas = np.full((2 * size, 2 * size, 3), mat, np.uint8)

    def photo(self, blur=0.6):
        sharp = cv2.resize(self._canvas, self.camera.size, interpolation=cv2.INTER_AREA)
        grain = np.random.default_rng(0).integers(0, 6, sharp.shape, np.uint8)
        return cv2.add(cv2.GaussianBlur(sharp, (0, 0), blur), grain)

    def box_round(self, x, y, z=0, reach=15):
        middle = self.camera.pixel_from_table([x, y, z])
        return (*(middle - reach), *(middle + reach))

    def put_die(self, value, x, y, z=0, body=RED, ink=WHITE, turn=20):
        side = self.board.table.die_mm / 25.4
        top = _level_square(complex(x, y), z + side, side, turn)
        beside = [pips for pips in range(1, 7) if pips not in (value, 7 - value)] if value else [0] * 4
        for n in range(4):
            edge = top[[n, (n + 1) % 4]]
            if (edge.mean(0) - top.mean(0)) @ (self.camera.position - edge.mean(0)) > 0:
                wall = np.vstack([edge, edge[::-1] - (0, 0, side)])
                self._paste((0.6 * die_face(beside[n], body, ink)).astype(np.uint8), wall)
        self._paste(die_face(value, body, ink), top)

    def put_piece(self, piece, x, y, facing=90, z=0, **options):
        centre = complex(x, y) - piece.tag_behind * np.exp(1j * np.radians(facing))
        code = qr_picture(piece.qr, margin=0, **options)
        paper = cv2.cvtColor(np.pad(code, len(code) // 6, constant_values=230), cv2.COLOR_GRAY2BGR)
        self._paste(paper, _level_square(centre, z + piece.tag_lift, piece.tag_size * 4 / 3, facing - 90))

    def put_paper(self, picture, x, y, side, turn):
        self._paste(picture, _level_square(complex(x, y), 0, side, turn))

    def cover(self, x, y, side, z=0):
        self._paste(die_face(0, (40, 80, 40)), _level_square(complex(x, y), z, side, 0))

    def _paste(self, picture, corners):
        pixels = 2 * self.camera.pixel_from_table(corners) + 0.5
        low, high = np.floor(pixels.min(0)).astype(int), np.ceil(pixels.max(0)).astype(int) + 1
        own = len(picture) * np.float32([(0, 0), (1, 0), (1, 1), (0, 1)]) - 0.5
        warp = cv2.getPerspectiveTransform(own, np.float32(pixels - low))
        part = self._canvas[low[1] : high[1], low[0] : high[0]]
        part[:] = cv2.warpPerspective(
            picture, warp, part.shape[1::-1], part.copy(), borderMode=cv2.BORDER_TRANSPARENT
        )


def _level_square(centre, z, side, degrees):
    corners = centre + side * SQUARE * np.exp(1j * np.radians(degrees))
    return np.column_stack([corners.real, corners.imag, np.full(4, z)])
