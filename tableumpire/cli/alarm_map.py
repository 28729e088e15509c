"""Where the raiders were spotted, on a plan of the table: in letters, or as a picture."""

import io
import math

import numpy as np
import shapely
from PIL import Image, ImageDraw, ImageFont

from tableumpire.board.inputs.fields import Point
from tableumpire.board.terrain import BLOCKING, WOODED
from tableumpire.rules.engine.results import Summary
from tableumpire.rules.scenarios.scenario import Scenario

_LETTERS = {**dict.fromkeys(BLOCKING, "#"), **dict.fromkeys(WOODED, '"'), "hedge": "=", "hill": "^"}
_KEY = """1 to 9: alarms raised there    @ ten or more
# solid    " woods or ruin    = hedge    ^ hill"""
_MOST_COLUMNS = 48

_COLOURS = {"woods": "#b5d6ae", "hedge": "#86b877", "hill": "#e6dab0", "ruin": "#d8cde3"}
_SOLID, _OTHER, _PAPER, _INK, _ALARM = "#a9a39b", "#dcd8d0", "#f7f5ef", "#33312e", "#e8590cc8"
_SIDES = {"infiltrators": "#1c64c8"}
_PIXELS, _MARGIN, _CAPTION = 1400, 30, 100
# Alarms are counted together in squares, so many along the table.
_SQUARES = 24


def _counted(summary: Summary, width: float, depth: float) -> dict[tuple[int, int], list[Point]]:
    """By the rectangle of that size that each is in."""
    found: dict[tuple[int, int], list[Point]] = {}
    for x, y in (alarm.at for alarm in summary.alarms if alarm.at):
        found.setdefault((max(0, math.ceil(x / width) - 1), max(0, math.ceil(y / depth) - 1)), []).append(
            (x, y)
        )
    return found


def as_text(scenario: Scenario, summary: Summary) -> str:
    table = scenario.table
    # A letter is twice as tall as it is wide.
    letter = max(table.width, table.depth) / _MOST_COLUMNS
    columns, rows = math.ceil(table.width / letter), math.ceil(table.depth / letter / 2)
    width, depth = table.width / columns, table.depth / rows
    x, y = np.indices((columns, rows)) * np.array([width, depth])[:, None, None]
    cells, plan = shapely.box(x, y, x + width, y + depth), np.full((columns, rows), " ")
    for feature in sorted(scenario.terrain, key=lambda each: each.kind in BLOCKING):
        if feature.kind in _LETTERS:
            plan[shapely.intersects(feature.footprint, cells)] = _LETTERS[feature.kind]
    for (column, row), alarms in _counted(summary, width, depth).items():
        plan[min(column, columns - 1), min(row, rows - 1)] = str(len(alarms)) if len(alarms) < 10 else "@"
    edge = f"+{'-' * columns}+"
    lines = (f"|{''.join(row)}|" for row in plan.T[::-1])
    return "\n".join(
        ["Where the raiders were spotted, with the near edge at the bottom", edge, *lines, edge, _KEY]
    )


def as_png(scenario: Scenario, summary: Summary) -> bytes:
    table = scenario.table
    scale = _PIXELS / max(table.width, table.depth)

    def pixel(x: float, y: float) -> Point:
        return _MARGIN + x * scale, _CAPTION + (table.depth - y) * scale

    right, bottom = pixel(table.width, 0)
    picture = Image.new("RGB", (_PIXELS + 2 * _MARGIN, round(bottom) + _MARGIN), "white")
    pen, font = ImageDraw.Draw(picture, "RGBA"), ImageFont.load_default(24)
    pen.rectangle((pixel(0, table.depth), (right, bottom)), _PAPER, _INK, 2)
    for feature in sorted(scenario.terrain, key=lambda each: -each.footprint.area):
        colour = _COLOURS.get(feature.kind, _SOLID if feature.kind in BLOCKING else _OTHER)
        for outline in filter(None, (feature.foot, feature.outline)):
            pen.polygon([pixel(*at) for at in outline], colour, _INK, 5 if feature.objective else 1)
        for hole in feature.holes:
            pen.polygon([pixel(*at) for at in hole], _PAPER, _INK)
    for figure in scenario.pieces:
        if figure.at:
            (x, y), radius = pixel(*figure.at), figure.radius * scale
            ahead = math.cos(math.radians(figure.facing)), -math.sin(math.radians(figure.facing))
            colour = _SIDES.get(figure.side, _INK)
            pen.ellipse((x - radius, y - radius, x + radius, y + radius), "white", colour, 4)
            pen.line((x, y, x + 1.8 * radius * ahead[0], y + 1.8 * radius * ahead[1]), colour, 4)
    square = max(table.width, table.depth) / _SQUARES
    groups = list(_counted(summary, square, square).values())
    for group in sorted(groups, key=len, reverse=True):
        (x, y), radius = pixel(*np.mean(group, 0)), 14 + 36 * math.sqrt(len(group) / summary.games)
        pen.ellipse((x - radius, y - radius, x + radius, y + radius), _ALARM)
        pen.text((x, y), str(len(group)), "black", font, "mm")
    caption = (
        f"Where the raiders were spotted: {sum(map(len, groups))} of {summary.games} games.\n"
        "Orange: alarms raised there. Rings: where the scenario starts each figure, raiders in blue."
    )
    pen.text((_MARGIN, _MARGIN), caption, _INK, font)
    picture.save(file := io.BytesIO(), "PNG")
    return file.getvalue()
