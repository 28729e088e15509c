"""A rolled mission as a scenario, at any setting of its dials."""

from random import Random
from typing import get_args

from tableumpire.board.inputs.spelling import slug
from tableumpire.rules.scenarios.scenario import Data, Scenario
from tableumpire.rules.scenarios.scenario_file import scenario_from
from tableumpire.rules.stealth.mission.keys import Rolled
from tableumpire.rules.stealth.rolling.briefing import PRIZES, briefing
from tableumpire.rules.stealth.rolling.dials import GUARDS, NEED, dials_of, usual_odds
from tableumpire.rules.stealth.rolling.layout import Layout
from tableumpire.rules.stealth.rolling.tuning import Setting
from tableumpire.rules.stealth.setup.keys import keys_of
from tableumpire.rules.stealth.setup.options import Aggression, options_of


class Draft:
    def __init__(self, cleared: Scenario, layout: Layout, random: Random) -> None:
        self._cleared, self._layout = cleared, layout
        self.dials, self.usual_odds = dials_of(cleared, layout), usual_odds(layout)
        self._prize, self._story = random.choice(PRIZES), random.randrange(1000)
        self._aggression = random.choice(get_args(Aggression))

    def scenario(self, setting: Setting, rolled: Rolled | None = None) -> Scenario:
        """Figures who are not called on stay in the roster as spares, for the next raid."""
        cleared, layout, usual = self._cleared, self._layout, options_of(self._cleared)
        values: Data = {dial.key: dial.value(n) for dial, n in zip(self.dials, setting, strict=True)}
        guards, need = values.pop(GUARDS), values.pop(NEED, 1)
        assert isinstance(guards, int) and isinstance(need, int)
        if "aggression" not in map(slug, cleared.options):
            values["aggression"] = self._aggression
        tuned = {key: value for key, value in values.items() if value != getattr(usual, key)}

        data = cleared.model_dump(mode="json", exclude_defaults=True)
        placed = layout.raiders | dict(list(layout.guards.items())[:guards])
        for figure, piece in zip(cleared.pieces, data["pieces"], strict=True):
            piece |= placed.get(figure.name, {} if keys_of(figure).sentry == "reserve" else {"role": "spare"})
        site = layout.site.name if layout.site else ""
        name, lines = briefing(layout.kind, cleared.table, site, self._prize, need, self._story)
        mission: dict[str, object] = {"kind": layout.kind, "briefing": lines, "need": need}
        if layout.site and layout.site not in cleared.terrain:
            mission |= {"marker": site, "at": layout.heart}
        if layout.kind == "steal":
            mission["prize"] = self._prize
        return scenario_from(
            data
            | {
                "name": name,
                "options": cleared.options | tuned,
                "terrain": [each.but(objective=each is layout.site) for each in cleared.terrain],
                "mission": mission | {"rolled": rolled and rolled.but(tuned=tuple(tuned))},
                "patrol_points": [{"number": n, "at": at} for n, at in sorted(layout.points.items())],
            }
        )
