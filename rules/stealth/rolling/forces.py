"""The raiders and guards that a scenario's roster holds, whatever rules it was written for."""

from statistics import fmean

from tableumpire.board.inputs.errors import BadInput
from tableumpire.board.inputs.spelling import slug
from tableumpire.rules.scenarios.scenario import Scenario
from tableumpire.rules.scenarios.scenario_file import scenario_from
from tableumpire.rules.skirmish.setup.keys import SkirmishData
from tableumpire.rules.stealth.mission.keys import mission_of
from tableumpire.rules.stealth.setup.keys import DEFENDERS, INFILTRATORS, is_patroller

# A figure's keys that belong to one game.
_PASSING = {"at", "z", "facing", "status", "route", "next", "role", "sentry"}


def cleared(scenario: Scenario) -> Scenario:
    """A stealth scenario with that table, terrain and roster, and nothing left of the last mission."""
    raiders = _raiding_side(scenario)
    data = scenario.model_dump(mode="json", exclude_defaults=True)
    pieces = []
    for figure, written in zip(scenario.pieces, data["pieces"], strict=True):
        piece = {key: value for key, value in written.items() if key not in _PASSING}
        piece["side"] = INFILTRATORS if figure.side == raiders else DEFENDERS
        if figure.side != raiders and (duty := "patrol" if is_patroller(figure) else written.get("sentry")):
            piece["sentry"] = duty
        pieces.append(piece)
    rolled = mission_of(scenario).rolled
    options = scenario.options if scenario.ruleset == "stealth" else {}
    return scenario_from(
        {
            **{key: data[key] for key in SkirmishData.model_fields if key in data},
            "ruleset": "stealth",
            "table": scenario.table,
            "terrain": [feature.but(objective=False) for feature in scenario.terrain],
            "options": {
                key: v for key, v in options.items() if not (rolled and slug(key) in map(slug, rolled.tuned))
            },
            "pieces": pieces,
        }
    )


def _raiding_side(scenario: Scenario) -> str:
    """Under other rules, the side that is furthest from the defenders' edge, or else the first."""
    sides, table = scenario.sides, scenario.table
    if len(sides) < 2:
        has = f'only "{sides[0]}"' if sides else "nobody"
        raise BadInput(
            f"A raid needs raiders and guards, and the roster has {has}. Add figures for two sides."
        )

    def rank(side: str) -> tuple[bool, bool, float]:
        places = [figure.at for figure in scenario.pieces if figure.side == side and figure.at]
        gaps = [table.distance_to_edge(*at, table.defenders_edge) for at in places]
        return side.casefold() == INFILTRATORS, side.casefold() != DEFENDERS, fmean(gaps or [0])

    return max(sides, key=rank)
