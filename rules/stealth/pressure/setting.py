"""The one setting that chooses the pressure, and whether the game is being played blind."""

from tableumpire.board.inputs.spelling import slug
from tableumpire.board.wording import say
from tableumpire.rules.engine.offers import Action, Option
from tableumpire.rules.engine.ruleset import Offer
from tableumpire.rules.engine.ruling import Ruling
from tableumpire.rules.engine.state import Game
from tableumpire.rules.stealth.setup.options import options_of
from tableumpire.rules.stealth.state import Raid

LEVELS = {
    "calm": "Sentries keep to their rounds, and the page warns you.",
    "tense": "A clock runs, and patrols may pause or turn.",
    "blind": "Tense, with no warnings. Moves stand, and a guard may be nothing.",
}
_CHOICES = tuple(Option(id=level, label=level.capitalize(), why=why) for level, why in LEVELS.items())


def is_blind(game: Game) -> bool:
    """Not before the game begins, when `report` judges it, nor once it is over."""
    return options_of(game.scenario).blind and game.state(Raid) is not None and not game.outcome


def offer(game: Game) -> Offer:
    level = options_of(game.scenario).pressure
    label = say("pressure", "Pressure and surprise ({text})", level)
    return Offer(Action(id="pressure", label=label, needs="target", targets=_CHOICES), _choose)


def _choose(ruling: Ruling, level: str) -> None:
    scenario = ruling.game.scenario
    others = {key: value for key, value in scenario.options.items() if slug(key) != "pressure"}
    ruling.change(scenario=scenario.but(options=others | {"pressure": level}))
    ruling.log("deploy", say("pressure-chosen", "The pressure is now {text}.", level))
