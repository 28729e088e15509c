"""Giving names to figures that were put down with no tag in sight."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from tableumpire.board.pieces import Piece, Stance
from tableumpire.calibration.sampling import Singles
from tableumpire.vision.evidence import Departure, Evidence, FigureLook, SeenFigure
from tableumpire.vision.readings import Reading, Stranger
from tableumpire.vision.tracking.matching import Arrival, Candidate, Pair, match, overlap, rivals
from tableumpire.vision.tracking.piece_tracker import PieceTracker
from tableumpire.vision.tracks import Doubt, MeanReading, SettledMove, Track

# A departure this strong is believed even if the figure is not found again.
_PLAINLY_GONE = 0.46
# And one this strong, coming or going, showed a base's rim.
_CLEAR = _PLAINLY_GONE + 0.1
# What speaks against a piece that was lifted earlier, and against one that was out of sight under the hand.
_EARLIER, _UNSEEN = 0.22, 0.25
# One that is put down this near to where the player said is that piece.
_AS_TOLD_INCHES = 1.0
# With hands still in, the pairs are weighed this often, and for no longer than that.
_AGAIN_SECONDS, _LONGEST_WAIT = 0.5, 20.0
# One that was lifted earlier is known again if he looks this much as he did. Less is a guess.
_RECOGNISED = 0.95
# A tag that is being read settles sooner than this, and is the better witness.
_TAG_SECONDS = 0.6


@dataclass
class _Lifting:
    departure: Departure
    start: Stance
    source: str
    seconds: float


class FigureTracker:
    def __init__(self) -> None:
        self.doubts: list[Doubt] = []
        self._pieces: Mapping[str, PieceTracker] = {}
        self._roster: Mapping[str, Piece] = {}
        self._looks: dict[str, Singles] = {}
        # Where the camera had those whom the player has since placed. The miniature may not have gone yet.
        self._sent_from: dict[str, Stance] = {}
        self._begin()

    def _begin(self) -> None:
        """What has been gathered since the hands came in."""
        self._liftings: dict[str, _Lifting] = {}
        self._arrivals: list[Arrival] = []
        self._strays: list[Arrival] = []
        self._touched: set[str] = set()
        self._in_place: defaultdict[str, dict[str, float]] = defaultdict(dict)  # by name, then source
        self._were_read = {
            name for name, piece in self._pieces.items() if piece.track and piece.track.is_read
        }
        self._due: dict[str, float] = {}  # when to decide, by each source's clock
        self._complete = False

    @property
    def settling(self) -> set[str]:
        return set(self._liftings)

    @property
    def is_waiting(self) -> bool:
        return bool(self._due)

    def change(self, pieces: Mapping[str, PieceTracker], roster: Mapping[str, Piece]) -> None:
        self._pieces, self._roster = pieces, roster
        self._looks = {name: look for name, look in self._looks.items() if name in roster}
        self.doubts = [each for each in self.doubts if roster.keys() >= set(each.names)]
        self._begin()

    def weigh(self, evidence: Evidence, strangers: Sequence[Stranger]) -> list[SettledMove]:
        self._were_read.update(reading.name for reading in evidence.readings)
        if evidence.figures:
            self._gather(evidence.figures, evidence)
        if self.doubts:
            self.doubts = [each for each in self.doubts if self._still_holds(each)]
        if (due := self._due.get(evidence.source)) is None:
            return []
        reading_tags = any(piece.arrivals for piece in self._pieces.values())
        is_due = evidence.seconds >= due + _TAG_SECONDS * reading_tags
        return self._decide(evidence, strangers) if is_due else []

    def answer(self, name: str, stance: Stance | None) -> list[tuple[str, Stance | None]]:
        """The player has placed that piece. Gives what follows for the one that it was taken for."""
        follows: list[tuple[str, Stance | None]] = []
        self._liftings.pop(name, None)
        if (was := self._pieces[name].track) and was.known_by != "player":
            self._sent_from[name] = was.stance
        if stance is None:
            self._looks.pop(name, None)  # so that nothing is taken for him coming back
        for doubt in [each for each in self.doubts if name in each.names]:
            if stance and stance.gap(doubt.place) < _AS_TOLD_INCHES / 2:
                self.doubts.remove(doubt)
                if (taken := doubt.names[0]) != name and (track := self._pieces[name].track):
                    # If both were put down they change places. Otherwise the other is still to be found.
                    both = any(each.names[0] == name for each in self.doubts)
                    follows.append((taken, track.stance if both else None))
                    self._looks.pop(taken, None)
                    self._looks.pop(name, None)
        gone = {name, *(other for other, _ in follows)}
        left = [
            Doubt(tuple(n for n in each.names if n != name), each.place)
            for each in self.doubts
            if each.names[0] not in gone
        ]
        self.doubts = [each for each in left if len(each.names) > 1 or each in self.doubts]
        return follows

    def _still_holds(self, doubt: Doubt) -> bool:
        track = self._pieces[doubt.names[0]].track
        return bool(
            track and track.known_by == "figure" and track.state != "missing" and track.stance == doubt.place
        )

    def _gather(self, look: FigureLook, evidence: Evidence) -> None:
        source, seconds, pieces = evidence.source, evidence.seconds, self._pieces
        for name in look.confirmed.keys() & pieces.keys():
            reading = Reading(name, look.confirmed[name], source)
            pieces[name].confirm_word(MeanReading(reading, evidence.viewpoint, known_by="figure"))
        for name in look.hidden & pieces.keys():
            pieces[name].lose(source)
        for name in (look.unchanged - self._liftings.keys()) & pieces.keys():
            self._in_place[name][source] = seconds
            if (track := pieces[name].track) and (track.known_by, track.state) == ("figure", "covered"):
                pieces[name].keep(source)
        for each in look.departures:
            if each.name in pieces and (track := pieces[each.name].track) and each.name not in self._liftings:
                self._liftings[each.name] = _Lifting(each, track.stance, source, seconds)
                pieces[each.name].lose(source)
        self._touched |= look.touched
        # A figure that was put down and taken up again was only being tried there.
        self._arrivals = [
            each
            for each in self._arrivals
            if each.source != source or not any(_is_same(each.figure, gone) for gone in look.strays)
        ]
        self._arrivals += [Arrival(each, source, evidence.viewpoint, seconds) for each in look.arrivals]
        self._strays += [Arrival(each, source, evidence.viewpoint, seconds) for each in look.strays]
        if look.complete or look.departures or look.arrivals:
            self._complete, self._due[source] = look.complete, seconds

    def _decide(self, evidence: Evidence, strangers: Sequence[Stranger]) -> list[SettledMove]:
        tracks = [piece.track for piece in self._pieces.values() if piece.track]
        began = [each.seconds for each in self._liftings.values() if each.source == evidence.source]
        self._complete |= evidence.seconds - min(began, default=math.inf) > _LONGEST_WAIT
        candidates = [each for track in tracks if (each := self._candidate(track))]
        named = {each.name for each in candidates if each.seconds is not None or each.cost < _EARLIER}
        staying = [each for each in tracks if each.state != "missing" and each.name not in named]
        arrivals = [
            each for each in self._arrivals if not any(self._is_on(each.figure, at) for at in staying)
        ]
        sought = [self._roster[each.name] for each in candidates if each.name]
        if sought and all(piece.code is not None for piece in sought):
            # A figure that shows another tag is none of these.
            reach = max(piece.tag_behind + piece.tag_size / 2 for piece in sought)
            arrivals = [
                each
                for each in arrivals
                if all(math.dist(each.figure.stance.point, (tag.x, tag.y)) > reach for tag in strangers)
            ]
        # With a handful of new things, such as dice, there is no guessing which of them is a piece.
        if not self._complete or _count(arrivals) > len(self._liftings) + 1:
            candidates = [each for each in candidates if each.seconds is not None or each.cost < _EARLIER]
        candidates += self._unknown_things(tracks)
        pairs = match(candidates, arrivals, math.inf if self._complete else evidence.seconds)
        if self._complete:
            pairs += self._by_elimination(candidates, arrivals, pairs)
        others = [rivals(pair, pairs, candidates) for pair in pairs]
        moves = [
            self._follow(candidate.name, candidate, arrival, names, evidence.bound_for.get(candidate.name))
            for (candidate, arrival), names in zip(pairs, others, strict=True)
            # The order of what follows may yet tell two alike apart.
            if candidate.name and (self._complete or not names)
        ]
        put_down = [arrival.figure for candidate, arrival in pairs if candidate.name]
        for lifting in self._liftings.values():
            if self._is_open(lifting):
                self._leave(lifting, put_down)
        if self._complete:
            self._begin()
        else:
            self._due = {evidence.source: evidence.seconds + _AGAIN_SECONDS} if self._liftings else {}
            self._arrivals = [each for each in arrivals if evidence.seconds - each.seconds < _LONGEST_WAIT]
            self._strays = [each for each in self._strays if evidence.seconds - each.seconds < _LONGEST_WAIT]
        return [move for move in moves if move]

    def _by_elimination(
        self, candidates: list[Candidate], arrivals: list[Arrival], pairs: list[Pair]
    ) -> list[Pair]:
        """One tag has gone, from a figure that did not show, and one faint thing has come. It is a guess."""
        tracks = {name: piece.track for name, piece in self._pieces.items() if piece.track}
        lost = [
            each
            for each in candidates
            if each.name in self._were_read and each.look is None and tracks[each.name].state == "missing"
            if all(each is not paired for paired, _ in pairs)
        ]
        if len(lost) != 1:
            return []
        # Beside another piece, or where something was, a faint rim is his shadow or the bared ground.
        busy = [each.stance for each in tracks.values() if each.state == "seen"]
        busy += [each.start for each in self._liftings.values()]
        busy += [each.figure.stance for each in (*self._strays, *(arrival for _, arrival in pairs))]
        base = lost[0].base
        new = [
            each
            for each in arrivals
            if each.figure.base == base and all(each.figure.stance.gap(at) > 1.5 * base for at in busy)
        ]
        best = max(new, key=lambda each: each.figure.strength, default=None)
        alone = best and all(each.figure.stance.gap(best.figure.stance) < 1.5 * base for each in new)
        return [(lost[0], best)] if best and alone else []

    def _follow(
        self, name: str, candidate: Candidate, arrival: Arrival, others: list[str], bound_for: Stance | None
    ) -> SettledMove | None:
        piece, figure = self._pieces[name], arrival.figure
        recognised = candidate.look is not None and candidate.look @ figure.look > _RECOGNISED
        guessed = candidate.seconds is None and candidate.cost >= _EARLIER and not recognised
        # With a tag to settle it sooner or later, a doubt is not acted on.
        guessed |= bool(others) and self._roster[name].code is not None
        self._liftings.pop(name, None)
        if not guessed:
            self._looks[name] = figure.look
        mean = MeanReading(Reading(name, figure.stance, arrival.source), arrival.viewpoint, known_by="figure")
        move = piece.follow(mean, guessed, bound_for)
        if (guessed or others) and piece.track:
            self.doubts.append(Doubt((name, *others), piece.track.stance))
        return move

    def _leave(self, lifting: _Lifting, put_down: list[SeenFigure]) -> None:
        """It was not found anywhere else."""
        departure, piece = lifting.departure, self._pieces[lifting.departure.name]
        replaced = piece.track is not None and any(self._is_on(each, piece.track) for each in put_down)
        if replaced or (departure.strength >= _PLAINLY_GONE and not departure.filled):
            if not piece.is_held:
                self._looks[piece.name] = departure.look
            piece.lose(lifting.source, missing=True)
        elif self._complete and departure.filled and not piece.is_held:
            self._looks[piece.name], piece.is_held = departure.look, True

    def _is_open(self, lifting: _Lifting) -> bool:
        """Unless its tag has been read since."""
        track = self._pieces[lifting.departure.name].track
        return bool(track and track.stance == lifting.start and not track.is_read)

    def _candidate(self, track: Track) -> Candidate | None:
        name, base = track.name, min(self._roster[track.name].base)
        lifting, options = self._liftings.get(name), []
        if lifting and self._is_open(lifting):
            cost = 1.5 * max(_PLAINLY_GONE + 0.04 - lifting.departure.strength, 0)
            look = (
                self._looks[name]
                if self._pieces[name].is_held and name in self._looks
                else lifting.departure.look
            )
            options.append(
                Candidate(name, track.stance, base, look, cost, lifting.seconds, self._in_place[name])
            )
        if track.state == "missing" and name in self._looks:
            options.append(Candidate(name, track.stance, base, self._looks[name], _EARLIER))
        if (track.known_by, track.state) == ("player", "covered"):
            if any(each.figure.stance.gap(track.stance) < _AS_TOLD_INCHES for each in self._arrivals):
                reach = _AS_TOLD_INCHES if name in self._sent_from else math.inf
                if name in self._sent_from and lifting and lifting.departure.strength < _CLEAR:
                    # What he seemed to leave was the ground, or a tree, that he has been put on.
                    options.clear()
                options.append(Candidate(name, track.stance, base, None, 0.1, reach=reach))
            elif name in self._touched:
                options.append(Candidate(name, track.stance, base, None, _UNSEEN))
        if name in self._were_read and track.known_by == "tag" and not track.is_read:
            # Its tag has gone, from a place where the figure itself did not show.
            options.append(Candidate(name, track.stance, base, None, _UNSEEN))
        return min(options, key=lambda each: each.cost, default=None)

    def _unknown_things(self, tracks: list[Track]) -> list[Candidate]:
        """A die, a token or a figure that nobody named explains an arrival as well as a piece does."""
        starts = [each.start for each in self._liftings.values()] + [each.stance for each in tracks]
        told = {each.name for each in tracks if each.known_by == "player"}
        starts += [start for name, start in self._sent_from.items() if name in told]
        return [
            Candidate(None, figure.stance, figure.base, figure.look, 0.1, each.seconds)
            for each in self._strays
            if (figure := each.figure).strength >= _CLEAR
            and all(figure.stance.gap(start) > figure.base for start in starts)
        ]

    def _is_on(self, figure: SeenFigure, track: Track) -> bool:
        other = figure._replace(stance=track.stance, base=min(self._roster[track.name].base))
        return overlap(figure, other) and abs(figure.stance.z - track.stance.z) < 1


def _is_same(arrived: SeenFigure, gone: SeenFigure) -> bool:
    return arrived.stance.gap(gone.stance) < 0.2 and gone.strength > 0.7 * arrived.strength


def _count(arrivals: list[Arrival]) -> int:
    """Of the clear ones. One thing may be listed at several sizes of base."""
    clear = [each.figure for each in arrivals if each.figure.strength > _CLEAR]
    return sum(not any(overlap(each, other) for other in clear[:n]) for n, each in enumerate(clear))
