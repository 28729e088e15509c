"""What a survey adds to the terrain that a scenario has already."""

from collections.abc import Sequence
from itertools import count

from tableumpire.board.terrain import Kind, Terrain
from tableumpire.vision.survey.patches import Feature


def is_traced(feature: Feature, terrain: Sequence[Terrain]) -> bool:
    """Whether one of these is the same thing. A crate in a wood is another."""
    # Grown, so that a thin wall that was traced a little aside still overlaps itself.
    found, *known = (each.footprint.buffer(0.5) for each in (feature[0], *terrain))
    return any((found & each).area > 0.35 * (found | each).area for each in known)


def corrected(feature: Feature, kind: Kind | None, height: float | None) -> Feature:
    """Of another kind it is one plain shape. A ruin's height is that of its walls, and its floor stays."""
    whole = feature[0]
    if kind and kind != whole.kind:
        outline = whole.foot or whole.outline
        feature = (Terrain(name=kind, kind=kind, height=whole.height, outline=outline, holes=whole.holes),)
    if height is None:
        return feature
    return tuple(
        part if n and part.kind == "floor" else part.but(height=height) for n, part in enumerate(feature)
    )


def named(features: Sequence[Feature], terrain: Sequence[Terrain]) -> list[Feature]:
    """Each is numbered among its kind, and its parts are called after it: ruin 1, ruin 1 wall 2."""
    taken = {each.name.casefold() for each in terrain}

    def numbered(part: Terrain, prefix: str = "") -> Terrain:
        name = next(name for n in count(1) if (name := f"{prefix}{part.name} {n}") not in taken)
        taken.add(name)
        return part.but(name=name)

    wholes = [numbered(feature[0]) for feature in features]
    return [
        (whole, *(numbered(part, f"{whole.name} ") for part in feature[1:]))
        for whole, feature in zip(wholes, features, strict=True)
    ]


def written(part: Terrain) -> dict[str, object]:
    """In the scenario's own keys."""
    return part.model_dump(mode="json", exclude_defaults=True) | {"height": part.height}
