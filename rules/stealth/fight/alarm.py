"""What a spotting leads to, and the hand-over to the fight."""

from tableumpire.board.inputs.fields import Point
from tableumpire.board.wording import Text, say
from tableumpire.rules.engine.installed import ruleset_named
from tableumpire.rules.engine.offers import Mark
from tableumpire.rules.engine.ruling import Ruling
from tableumpire.rules.stealth.foresight import spotting_line
from tableumpire.rules.stealth.hunting.knowledge import take_up
from tableumpire.rules.stealth.pressure import clock
from tableumpire.rules.stealth.pressure.luck import change_pressure
from tableumpire.rules.stealth.pressure.setting import is_blind
from tableumpire.rules.stealth.raid import change_raid, make_noise, next_turn, raid_of
from tableumpire.rules.stealth.raiders.moving import make_move
from tableumpire.rules.stealth.setup.hidden import reveal_at_the_alarm
from tableumpire.rules.stealth.setup.keys import INFILTRATORS
from tableumpire.rules.stealth.setup.options import options_of
from tableumpire.rules.stealth.spotting.sightings import only_suspects, who
from tableumpire.rules.stealth.spotting.watch import Spotting


def is_seen(ruling: Ruling, spotting: Spotting, *, walking: bool = False) -> bool:
    """The players settle a doubt, and have the last word on an alarm that they could not overrule before."""
    game, sentry = ruling.game, spotting.sentry
    on_foot = not walking and not game.pieces[spotting.target].out
    could_overrule = on_foot and not is_blind(game)
    if spotting.spotted and (could_overrule or only_suspects(game, spotting)):
        return True
    ghost = Mark(kind="ghost", points=(spotting.eye,), facing=spotting.facing, piece=sentry, tone="danger")
    if spotting.spotted:
        text, yes, no = (
            say(
                "sound-alarm",
                "{text}{piece} spots {text}!",
                "Surprise! " * is_blind(game),
                sentry,
                who(game, spotting),
            ),
            "Sound the alarm",
            "Overrule: not spotted",
        )
    else:
        text, yes, no = (
            say("does-he-spot", "Too close to call: does {piece} spot {text}?", sentry, who(game, spotting)),
            "Spotted",
            "Not spotted",
        )
    marks = [spotting_line(game, spotting).but(secret=False), *([ghost] if walking else [])]
    if on_foot and is_blind(game):
        # His move is not on the board until this is answered.
        place = game.place(spotting.target)
        marks.append(Mark(kind="ghost", points=(place.point,), facing=place.facing, piece=spotting.target))
    piece = spotting.target if on_foot else sentry
    return ruling.agree(text, yes, no, piece=piece, why=spotting.why, marks=marks)


def arouse_suspicion(ruling: Ruling, spotting: Spotting) -> None:
    raid, target = raid_of(ruling.game), spotting.target
    change_raid(ruling, glimpsed={**raid.glimpsed, target: ruling.game.turn})
    make_noise(ruling, spotting.spot)
    ruling.reveal(spotting.sentry, say("seen-something", "{piece} has seen something.", spotting.sentry))
    text = say(
        "glimpsed",
        "{piece} glimpses {piece}: {text}. This once it counts as a noise.",
        spotting.sentry,
        target,
        spotting.why,
    )
    ruling.log("suspicion", text, target, tone="warning")


def raise_for(ruling: Ruling, spotting: Spotting) -> None:
    ruling.reveal(spotting.sentry, say("raises-alarm", "{piece} raises the alarm.", spotting.sentry))
    if ruling.game.pieces[spotting.target].place:
        ruling.reveal(spotting.target, say("spotted", "{piece} is spotted.", spotting.target))
    why = say(
        "spots-him",
        "{piece} spots {text}: {text}.",
        spotting.sentry,
        who(ruling.game, spotting),
        spotting.why,
    )
    raise_alarm(ruling, why, spotting.target, spotting.spot)


def raise_alarm(ruling: Ruling, why: Text, piece: str | None = None, at: Point | None = None) -> None:
    """Moves that are already on the table stand. Patrols end, and the infiltrators act first."""
    for name in ruling.game.on_table(INFILTRATORS):
        if ruling.game.pieces[name].move:
            make_move(ruling, name)
    ruling.log("alarm", say("alarm", "Alarm! {text}", why), piece, path=(at,) if at else (), tone="danger")
    reveal_at_the_alarm(ruling)
    change_pressure(ruling, alarm_turn=ruling.game.turn)
    take_up(ruling, piece, at)
    change_raid(ruling, phase="combat", patrols={}, noises=(), ignored_dice=(), glimpsed={})
    combat = options_of(ruling.game.scenario).combat
    for name in ruling.game.pieces:
        # Only basic combat has a way out of a bog.
        ruling.change_status(name, drop=["moved", "sneaking"] + ["bogged"] * (combat != "basic"))
    if combat == "basic":
        next_turn(ruling)
        return
    if combat == "manual" and (clock.last_turn(ruling.game) or clock.arrival_turn(ruling.game)):
        from tableumpire.rules.stealth.pressure import own_rules

        own_rules.RULES.begin(ruling)
    elif combat == "manual":
        ruling.change(ruleset="measure")
        ruleset_named("measure").begin(ruling)
    else:
        # Most raids never need the skirmish, and `report` starts faster without.
        from tableumpire.rules.stealth.fight import handover

        handover.take_over(ruling, [name for name in ruling.game.on_table(INFILTRATORS) if name == piece])
