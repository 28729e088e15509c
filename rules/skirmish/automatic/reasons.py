"""Why a unit does what it does, as a player would put it."""

import numpy as np

from tableumpire.board.wording import Message, Text, say
from tableumpire.rules.skirmish.automatic.plans import Plan
from tableumpire.rules.skirmish.automatic.prospects import Prospects
from tableumpire.rules.skirmish.setup.forces import Unit

# A smaller change, as a share of what there was, is no reason for a move.
_TELLING = 0.1


def for_moving(plan: Plan) -> Message:
    near, ends = plan.prospects, list(plan.ends)
    unit, goal, starts = near.task.unit, near.task.goal, list(range(len(ends)))
    if (charged := near.contacts[ends].any(0)).any() and near.fights[ends].max() > 0:
        foe = near.foes[int(charged.argmax())].unit
        return say(
            "auto-charges", "{team} charges {team}: it has the better of a fight hand to hand.", unit, foe
        )
    cover = _cover(near, ends)
    nearer = near.to_go[starts].mean() - near.to_go[ends].mean() > 0.5
    if goal and near.there[ends].sum() > near.there[starts].sum():
        return say("auto-takes", "{team} moves onto {text}, to hold it{text}.", unit, goal.what, cover)
    if goal and nearer and goal.kind == "hold":
        return say(
            "auto-makes-for", "{team} makes for {text}, to take and hold it{text}.", unit, goal.what, cover
        )
    if goal and nearer and goal.kind == "search":
        return say(
            "auto-searches", "{team} has no target, and goes to search {text}{text}.", unit, goal.what, cover
        )
    shots, threats = (each[ends].mean(0) - each[starts].mean(0) for each in (near.next_shots, near.threats))
    gained, spared = shots.max(initial=0), -threats.sum()
    if gained > max(spared, _TELLING * near.next_shots[starts].max(initial=0)):
        n = int(shots.argmax())
        shot = "a better shot" if near.next_shots[starts, n].any() else "a shot"
        return say(
            "auto-lines-up", "{team} moves for {text} at {team}{text}.", unit, shot, near.units[n], cover
        )
    if goal and nearer:
        return say("auto-closes", "{team} closes on {text}{text}.", unit, goal.what, cover)
    if spared > 0:
        n = int(threats.argmin())
        how = "lessens the danger from" if near.threats[ends, n].any() else "gets out of the fire of"
        return say("auto-shelters", "{team} {text} {team}{text}.", unit, how, near.units[n], cover)
    if cover:
        return say("auto-digs-in", "{team} finds better ground{text}.", unit, cover)
    return say("auto-regroups", "{team} regroups.", unit)


def _cover(near: Prospects, ends: list[int]) -> Text:
    """What at least half of them end up in or behind."""
    board = near.board
    if 2 * np.count_nonzero(near.cover[ends]) >= len(ends):
        spot = near.spots[ends[int(near.cover[ends].argmax())]]
        ground = [f for f in board.features_at(*spot) if f.kind in ("woods", "ruin", "trench")]
        return say("in-cover-of", ", in the cover of {text}", ground[0].name)
    if near.foes:
        lines = near.incoming
        screens = lines.blocker[ends, 0][(lines.cover[ends, 0] > 0) | ~lines.sees[ends, 0]]
        if 2 * len(screens := screens[screens >= 0]) >= len(ends):
            return say("behind-cover", ", behind {text}", board.terrain[int(screens[0])].name)
    return ""


def for_staying(near: Prospects, key: str, has_target: bool) -> Message:
    """`key` is the id of the action that it takes."""
    unit, goal = near.task.unit, near.task.goal
    stays: Text = "stays put"
    if goal and near.there[: len(near.team)].any():
        stays = say("auto-holds", "holds {text}", goal.what)
    if key == "order:prone":
        why: Text = say("prone-from", "it has no cover from {team}", worst_threat(near))
    elif key == "order:pop-up":
        why = "it can shoot from behind cover, and drop back"
    elif key == "fight":
        why = "it has the better of the fight"
    elif has_target:
        why = "no move is worth as much as its shot from here"
    elif key == "overwatch":
        why = "it has no target, and waits for one to show"
    else:
        why = "it has no target, and no better ground in reach"
    return say("auto-stays", "{team} {text}: {text}.", unit, stays, why)


def worst_threat(near: Prospects) -> Unit:
    return near.units[int(near.threats[: len(near.team)].sum(0).argmax())]
