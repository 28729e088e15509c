"""The odds that are shown, against slow and obvious oracles and against the procedures as they are played."""

from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from tableumpire.board.inputs.complaints import BadInput
from tableumpire.rules.engine.commands import Act, Answer
from tableumpire.rules.engine.judge import judge
from tableumpire.rules.scenarios.scenario_file import scenario_from
from tableumpire.rules.skirmish.fighting.chances import all_of
from tableumpire.rules.skirmish.fighting.what_if import Position, WhatIf
from tests.rules.skirmish.battles import HULL, Battle, black, box, fractions, red, scenario

D6 = range(1, 7)
SUITS = {"light-vac": 7, "work": 6, "combat": 4, "power-armour": 3}
COVERS = {"none": 0, "obscured": 1, "hard": 2, "trench": 3}


@pytest.mark.parametrize(("weapon", "dice", "ap"), [("rifle", 1, 0), ("ugl", 1, 2), ("saw", 2, 0)])
def test_a_volley_agrees_with_counting_every_throw(weapon, dice, ap):
    for suit, cover, (training, hit) in product(SUITS, COVERS, [("pirate", 5), ("sniper", 3)]):
        kills = [h >= hit and (s == 1 or s + COVERS[cover] - ap < SUITS[suit]) for h, s in product(D6, D6)]
        counts = Counter(map(sum, product(kills, repeat=dice)))
        shown = fractions(
            WhatIf().shoot(f"{training}, {weapon}", suit, 1, "slow", Position(cover=cover)).odds
        )
        assert shown.pop("At least one casualty") == 1 - Fraction(counts[0], 36**dice)
        assert list(shown.values()) == [Fraction(counts[n], 36**dice) for n in sorted(counts)]


def every_ending(game, command, alike):
    """Plays each throw out through the real prompts. `alike` groups the faces that act alike."""
    game, _ = judge(game, command)
    if game.question is None:
        yield Fraction(1), game
        return
    prompt = game.question.prompt
    for groups in product(*(alike(prompt, faces) for faces in prompt.dice)):
        share = Fraction(1)
        for group, faces in zip(groups, prompt.dice, strict=True):
            share *= Fraction(len(group), faces)
        for odds, end in every_ending(game, Answer(dice=[group[0] for group in groups]), alike):
            yield share * odds, end


def each_face(_prompt, faces):
    return [[face] for face in range(1, faces + 1)]


def halves_to_hit(prompt, faces):
    return [[1, 2, 3], [4, 5, 6]] if "to hit on 4+" in str(prompt.text) else each_face(prompt, faces)


def played(battle, target, alike=halves_to_hit):
    option = battle.targets[target]
    endings = list(every_ending(battle.game, Act(action="shoot", target=option.id), alike))
    assert sum(odds for odds, _ in endings) == 1
    return fractions(option.odds), lambda happens: sum(odds for odds, end in endings if happens(end))


def test_a_mixed_team_falls_as_often_as_shown():
    battle = Battle(
        red("r1", 10, 10, team="alpha", weapons=["pistol"]),
        red("r2", 10, 12, team="alpha", weapons=["shotgun"]),
        black("near", 22, 10, team="bravo", suit="work"),
        black("far", 24, 10, team="bravo", suit="power-armour"),
        terrain=[box("trench", "trench", 23.5, 9, 25, 11)],
    )
    battle.order("r1", "advance", 1)
    shown, chance_that = played(battle, "bravo")
    assert shown["A casualty"] == chance_that(lambda end: end.pieces["near"].out or end.pieces["far"].out)
    assert chance_that(lambda end: end.pieces["far"].out) > 0


def test_a_blast_kills_as_often_as_shown():
    battle = Battle(
        red("r", 10, 10, weapons=["mortar"]),
        black("b1", 20, 10, team="bravo"),
        black("b2", 21.5, 10, team="bravo", suit="work"),
        tables={"weapons": {"mortar": {"blast": 2}}},
    )
    battle.order("r", "advance", 1)
    shown, chance_that = played(battle, "bravo")
    assert shown["A casualty"] == chance_that(lambda end: end.pieces["b1"].out or end.pieces["b2"].out)


def test_a_vehicle_is_wrecked_as_often_as_shown():
    battle = Battle(
        red("r", 10, 10, weapons=["rocket-launcher"]), black("imp", 20, 10, profile="imp", facing=90, **HULL)
    )
    battle.order("r", "stand")
    shown, chance_that = played(battle, "imp")
    assert shown["Out of action"] == chance_that(lambda end: end.pieces["imp"].out)
    assert shown["Damage"] == chance_that(
        lambda end: end.pieces["imp"].out or end.states["sf-skirmish"].damage
    )


def test_a_flyer_evades_withdraws_and_crashes_as_the_worked_example_says():
    battle = Battle(red("r", 10, 10, weapons=["rocket-launcher"]), black("ship", 21, 10, profile="gunship"))
    battle.order("r", "stand")
    shown, chance_that = played(battle, "ship", each_face)
    fates = [
        chance_that(lambda end, out=out: end.pieces["ship"].out == out)
        for out in ("evading", "withdrawn", "crashed")
    ]
    assert fates == [Fraction(1, 4), Fraction(1, 18), Fraction(1, 36)]
    assert shown == {"Damage": fates[1] + fates[2], "It crashes": fates[2]}


def test_a_fight_ends_as_often_as_shown():
    battle = Battle(
        red("r", 10, 10, suit="heavy-work"), black("b", 12, 10, training="civilian"), ties="stand"
    )
    battle.order("r", "advance", 1)
    battle.move("r", 10.9, 10)
    shown = fractions(next(option for option in battle.prompt.options if option.id == "both").odds)

    def any_flight(prompt, faces):
        return [list(D6)] if "flees" in str(prompt.text) else each_face(prompt, faces)

    ends = Counter()
    for odds, end in every_ending(battle.game, Answer(option="both"), any_flight):
        fates = {"casualty": "dies", "captured": "is captured"}
        ends[next((f"{n} {fates[s.out]}" for n, s in end.pieces.items() if s.out), "A tie")] += odds
    assert ends == shown


def test_odds_too_long_to_write_are_rounded_but_never_to_a_certainty():
    assert all_of((Fraction(5, 6), 100)) == Fraction(5, 6) ** 100
    assert abs(all_of((Fraction(9999, 10000), 900)) - Fraction(9999, 10000) ** 900) <= Fraction(1, 10**12)
    assert all_of((Fraction(1, 6), 5000)) == Fraction(1, 10**12)
    assert all_of((Fraction(1, 6), 5000), (Fraction(0), 1)) == 0


def test_a_what_if_counts_many_failed_saves_together_and_refuses_too_many_dice():
    _, *counts = fractions(WhatIf().shoot("hsw", "combat", 2, "slow", Position()).odds).items()
    assert counts[-1][0] == "8 or more" and sum(odds for _, odds in counts) == 1
    hoses = WhatIf(scenario_from(scenario(tables={"weapons": {"hose": {"rof": 20}}})))
    with pytest.raises(BadInput, match="1020 dice, and the limit is 1000"):
        hoses.shoot("hose", "combat", 51, "slow", Position())
