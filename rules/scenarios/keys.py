"""Checks what people type against the keys that the rulesets add to a scenario and its pieces."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from typing import Annotated, Any, TypeVar, cast

from pydantic import BeforeValidator, create_model

from tableumpire.board.inputs.complaints import checked
from tableumpire.board.inputs.fields import Typed
from tableumpire.board.inputs.spelling import slug
from tableumpire.rules.engine.installed import all_rulesets, name_meant, ruleset_named
from tableumpire.rules.scenarios.scenario import USUAL_RULESET, Figure, Keyed, Scenario

Core = TypeVar("Core", bound=Keyed)


def checked_scenario(data: object) -> Scenario:
    """Keys of other rulesets than its own are checked and kept too, and play no part."""
    name = _ruleset_named_in(data)
    model = _scenario_model((name,))
    if isinstance(data, dict) and not _knows_all(model, _figure_model((name,)), data):
        model = _scenario_model(_everyone(name))
    typed, fixed = checked(model, data), ruleset_named(name).fixed_sides
    spellings = {side.casefold(): side for side in fixed}
    pieces = (_plain(Figure, each) for each in typed.pieces)
    return _plain(Scenario, typed).but(
        pieces=tuple(each.but(side=spellings.get(each.side.casefold(), each.side)) for each in pieces)
    )


def any_figure() -> type[Figure]:
    """For a roster, which does not say whose keys it has."""
    return _figure_model(_everyone(USUAL_RULESET))


def plain_figure(typed: Figure) -> Figure:
    return _plain(Figure, typed)


def _everyone(first: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys([first, *all_rulesets()]))


def _under(key: str, data: object) -> object:
    return next((v for k, v in data.items() if slug(str(k)) == key), None) if isinstance(data, dict) else None


def _ruleset_named_in(data: object) -> str:
    # A wrong name is left to the model, which looks at the format first and knows the place.
    with suppress(ValueError):
        return name_meant(_under("ruleset", data) or USUAL_RULESET)
    return USUAL_RULESET


def _knows_all(scenario: type[Scenario], figure: type[Figure], data: dict[Any, Any]) -> bool:
    def knows(model: type[Typed], keys: Iterable[object]) -> bool:
        return {slug(str(key)) for key in keys} <= set(map(slug, model.model_fields))

    pieces = _under("pieces", data)
    entries = pieces if isinstance(pieces, list | tuple) else ()
    return knows(scenario, data) and knows(figure, {k for e in entries if isinstance(e, dict) for k in e})


def _composed(core: type[Core], keys: Iterable[type[Typed]], **fields: Any) -> type[Core]:
    """Where two rulesets have the same key, the first one's meaning holds."""
    bases: Any = (*dict.fromkeys(keys), core)
    model = create_model(core.__name__, __base__=bases, __cls_kwargs__={"extra": "forbid"}, **fields)
    return cast(type[Core], model)


@cache
def _figure_model(names: tuple[str, ...]) -> type[Figure]:
    return _composed(Figure, (keys for name in names for keys in ruleset_named(name).piece_keys))


@cache
def _scenario_model(names: tuple[str, ...]) -> type[Scenario]:
    return _composed(
        Scenario,
        (keys for name in names for keys in ruleset_named(name).scenario_keys),
        ruleset=(Annotated[str, BeforeValidator(name_meant)], USUAL_RULESET),
        pieces=(tuple[_figure_model(names), ...], ()),  # type: ignore[misc]
    )


def _plain(core: type[Core], typed: Core) -> Core:
    """The rulesets' keys become JSON, without those that are default, so no game needs a ruleset for it."""
    added = set(type(typed).model_fields) - set(core.model_fields)
    own = {key: getattr(typed, key) for key in core.model_fields}
    keys = typed.model_dump(mode="json", include=added, exclude_defaults=True)
    return cast(Core, core.model_construct(**own, **keys))
