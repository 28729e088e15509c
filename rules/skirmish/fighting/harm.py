"""Saves and casualties, and attacks that strike everything in an area."""

from collections import Counter
from collections.abc import Sequence

import shapely

from tableumpire.board.ranges import range_to_shape, within
from tableumpire.board.terrain import RAISED
from tableumpire.board.wording import Text, joined, say
from tableumpire.rules.engine.offers import Cover, Mark, chance
from tableumpire.rules.engine.ruling import Ruling
from tableumpire.rules.skirmish.battle import battle_of, change_battle, roll_d6s
from tableumpire.rules.skirmish.fighting.chances import COVER, Need, all_of
from tableumpire.rules.skirmish.fighting.machines import roll_damage
from tableumpire.rules.skirmish.fighting.volley import Hit, hit_on
from tableumpire.rules.skirmish.seeing.field import Field, field_of
from tableumpire.rules.skirmish.setup.forces import forces_of
from tableumpire.rules.skirmish.state import Impact
from tableumpire.rules.skirmish.words import HANDFUL, check_with_a_tape, thrown


def take_hits(ruling: Ruling, hits: Sequence[Hit], marks: Sequence[Mark] = ()) -> None:
    """Saves that need the same number are rolled together."""
    game, kits = ruling.game, forces_of(ruling.game.scenario).kits
    batches: dict[tuple[Need, str, int], list[Hit]] = {}
    for n, hit in enumerate(hits):
        # A pool of dice is a roll of its own, if the players are to roll it.
        key = hit.save, game.figure(hit.piece).side, n if hit.save.dice > 1 and len(hits) <= HANDFUL else -1
        batches.setdefault(key, []).append(hit)
    failed = Counter[str]()
    # Hits with no save come first, since nobody need roll for a figure that has already fallen.
    for batch in sorted(batches.values(), key=lambda batch: bool(batch[0].save.faces)):
        fallen = {n for n, count in failed.items() if not kits[n].armour and count >= game.pieces[n].figures}
        if left := [hit for hit in batch if hit.piece not in fallen]:
            failed.update(_roll_saves(ruling, left, marks))
    crashes = []
    for name, count in failed.items():
        if kits[name].armour is None:
            lose_figures(ruling, name, count, "casualty", "is a casualty")
        elif crash := roll_damage(ruling, name, count):
            crashes.append(crash)
    for crash in crashes:
        strike(ruling, crash, forces_of(ruling.game.scenario).options.crash_ap, ignores_cover=False)


def _roll_saves(ruling: Ruling, batch: Sequence[Hit], marks: Sequence[Mark]) -> list[str]:
    """Gives the piece of each save that fails."""
    need, first = batch[0].save, batch[0].piece
    names = tuple(dict.fromkeys(hit.piece for hit in batch))
    reasons = joined(dict.fromkeys(hit.why for hit in batch), "; ")
    if need.certain:
        ruling.log(
            "save",
            say("hits-with-no-roll", "{count:hit} on {pieces}: {text}.", len(batch), names, reasons),
            first,
        )
        return [] if need.faces else [hit.piece for hit in batch]
    order = (
        say("saves-in-order", " In order: {pieces:, }.", tuple(hit.piece for hit in batch[:HANDFUL]))
        if len(names) > 1
        else ""
    )
    odds = [chance("Each saves", need.chance), chance("All save", all_of((need.chance, len(batch))))]
    rolled = roll_d6s(
        ruling,
        say("roll-saves", "Roll {count:save} for {pieces}: {text}.", len(batch), names, str(need)),
        len(batch) * need.dice,
        first,
        why=say("why-saves", "{text} {text}.{text}", "Each" if batch[1:] else "It", reasons, order),
        odds=odds if batch[1:] else [chance("It saves", need.chance)],
        marks=marks,
    )
    throws = [rolled[n : n + need.dice] for n in range(0, len(rolled), need.dice)]
    failed = [hit.piece for hit, throw in zip(batch, throws, strict=True) if not need.passed(throw)]
    result = say("saves-failed", "{count:save} failed", len(failed)) if failed else "saved"
    ruling.log("save", say("saves", "{pieces}: {text} ({text}).", names, result, thrown(rolled, need)), first)
    return failed


def lose_figures(ruling: Ruling, name: str, count: int, out: str, fate: Text) -> None:
    left = ruling.game.pieces[name].figures - count
    if left <= 0:
        ruling.remove(name, out, say("falls", "{piece} {text}.", name, fate))
    else:
        ruling.change_piece(name, figures=left)
        ruling.log(
            "removed",
            say("loses-figures", "{piece} loses {count:figure}: {count} left.", name, count, left),
            name,
            tone="warning",
        )


def impact_mark(impact: Impact) -> Mark:
    return Mark(kind="ring", points=(impact.at,), radius=impact.radius, label=impact.label, tone="danger")


def strike(ruling: Ruling, impact: Impact, ap: int, *, ignores_cover: bool) -> None:
    """Something falls from the sky. Its spot stays on the board for a while."""
    change_battle(ruling, impacts=(*battle_of(ruling.game).impacts, impact))
    mark = impact_mark(impact)
    area_attack(ruling, shapely.Point(impact.at), impact.radius, ap, mark, ignores_cover=ignores_cover)


def area_attack(
    ruling: Ruling, source: shapely.Geometry, radius: float, ap: int, mark: Mark, *, ignores_cover: bool
) -> None:
    """One hit on each model within the radius. Vehicles take it on the side, and flyers not at all."""
    at, hits = field_of(ruling.game), []
    for name in (each for each in at.names if at.kits[each].kind != "flyer"):
        gap = range_to_shape(at.game.standing(name), source)
        caught = within(gap, radius, at.game.place(name).error)
        if caught is None:
            text = say(
                "within-blast", "Too close to call: is {piece} within {length} of the blast?", name, radius
            )
            why = check_with_a_tape(gap)
            caught = ruling.agree(text, "Within", "Beyond", piece=name, why=why, marks=[mark])
        if caught:
            cover = None if ignores_cover else _cover_from(at, source, name)
            hits += [hit_on(at, name, ap, cover)] * at.game.pieces[name].figures
    if not hits:
        ruling.log("save", say("blast-misses", "Nobody is within {length} of it.", radius))
    take_hits(ruling, hits, [mark])


def _cover_from(at: Field, source: shapely.Geometry, name: str) -> Cover:
    """The ground that it stands in, or whatever lies between it and the blast."""
    place = at.game.place(name)
    line = shapely.shortest_line(source, shapely.Point(place.point))
    covers = [at.own_cover(name)]
    for feature in at.game.scenario.terrain:
        between = (
            feature.height > place.z and not feature.shape.covers(source) and line.crosses(feature.shape)
        )
        if between and (feature.kind in RAISED or feature.kind == "hedge"):
            covers.append("obscured" if feature.kind == "hedge" else "hard")
    return max(covers, key=COVER.__getitem__)
