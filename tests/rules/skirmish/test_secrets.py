"""Nothing that is open to all gives away a piece that is deployed only on the tablet."""

from tests.rules.skirmish.battles import HULL, Battle, black, box, red

HIDE = box("hide", "woods", 18, 5, 24, 15)
BLOCK = box("block", "building", 0, 20, 48, 22, height=6)
LURKER = black("lurker", 20, 10, secret=True)


def test_what_only_a_secret_piece_sees_still_shows_as_hidden():
    battle = Battle(red("r", 10, 10), LURKER, black("b", 20, 40), terrain=[HIDE, BLOCK])
    assert "r" in battle.game.states["sf-skirmish"].spotted["black"] and "hidden" in battle.badges("r")


def test_a_secret_piece_finds_and_loses_its_enemies_in_secret():
    terrain = [HIDE, BLOCK, box("ditch", "trench", 9, 9, 11, 11)]
    battle = Battle(red("r", 10, 10), LURKER, black("b", 20, 40), terrain=terrain)
    battle.activate("lurker")
    battle.roll(6)
    battle.drag("r", 10, 30)
    lines = [event for event in battle.log if str(event.text).startswith(("lurker spots", "Black "))]
    assert lines and all(event.secret for event in lines)


def test_the_chits_in_the_cup_are_secret_while_a_piece_is():
    def cup(*pieces):
        battle = Battle(red("r", 10, 10), black("b", 20, 40), *pieces, terrain=[HIDE])
        return next(notice for notice in battle.scene.notices if "cup" in str(notice.text))

    assert cup(LURKER).secret and not cup().secret


def aboard(imp, rider):
    pieces = black("imp", 20, 10, profile="imp", secret=imp, **HULL), black("rider", 23, 10, secret=rider)
    battle = Battle(red("r", 10, 40), *pieces, terrain=[BLOCK], start=False)
    battle.act("start-aboard", "rider", target="imp")
    return battle


def test_a_passenger_and_a_vehicle_do_not_give_each_other_away():
    assert "aboard" in aboard(imp=True, rider=False).badges("rider")
    assert "carrying 1" not in aboard(imp=False, rider=True).badges("imp")
    assert "carrying 1" in aboard(imp=True, rider=True).badges("imp")


def test_a_secret_vehicle_that_is_wrecked_is_asked_for_as_a_wreck():
    imp = black("imp", 20, 10, profile="imp", secret=True, **HULL)
    terrain = [box("shed", "building", 15, 8, 17, 12, height=6)]
    battle = Battle(red("r", 8, 10), imp, black("b", 40, 40), terrain=terrain, events=True, explosion_ap=5)
    battle.event("r", 5)
    battle.roll(1)
    battle.roll(6)
    errand = battle.game.errand_for("imp")
    assert not battle.game.pieces["imp"].secret and (errand.start, errand.to.point) == (None, (20, 10))


def test_an_event_names_the_unit_that_it_hinders_so_that_it_can_be_kept_secret():
    battle = Battle(red("r", 10, 40), LURKER, terrain=[BLOCK], events=True)
    battle.event("lurker", 6)
    assert {event.piece for event in battle.log if "lurker" in str(event.text)} == {"lurker"}
