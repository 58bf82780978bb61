"""A judge's view of a replay, for scripts/review.js."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from arena.core.text import printable
from arena.records.matches import Entrant, Match
from arena.records.settings import Say
from arena.tools.report.disguise import Disguise
from arena.views.web.frames import Drawn, Replay
from arena.views.web.packing import pack

if TYPE_CHECKING:
    from arena.tools.review import MatchReview

Reviewer = Callable[[Sequence[Match]], Sequence["MatchReview"]]


class Reviews:
    """Of some drawn matches. Without a reviewer there are none, and the replays stay as they are."""

    def __init__(
        self, drawn: Sequence[Drawn], reviewer: Reviewer | None, disguise: Disguise, say: Say
    ) -> None:
        found = reviewer([each.match for each in drawn]) if reviewer and drawn else ()
        self._by_id = {review.match.id: review for review in found}
        self._labels = disguise.labels
        if reviewer and not drawn:
            say("Warning: --review has nothing to judge, since there is no replay.")
        for name in sorted(self._labels.keys() & {review.judge.name for review in found}):
            say(
                f"Warning: the judge {name} is hidden, yet its better moves are shown; --judge names another."
            )

    def replay(self, drawn: Drawn, only: Entrant | None = None) -> Replay:
        """With the review of every seat, or of one bot's."""
        review = self._by_id.get(drawn.match.id)
        if review is None:
            return drawn.replay
        judge = self._labels.get(review.judge.name, review.judge.name)
        return {**drawn.replay, "review": packed_review(drawn, review, judge, only)}


def packed_review(drawn: Drawn, review: "MatchReview", judge: str, only: Entrant | None = None) -> str:
    seats = [seat for seat, entrant in enumerate(drawn.match.entrants) if only in (None, entrant)]
    points: dict[int, list[tuple[float, float]]] = {seat: [] for seat in seats}
    mistakes = []
    for each in review.decisions:
        if each.seat not in seats:
            continue
        move, chance = drawn.decided_at[each.seat, each.request_id], round(each.chance, 3)
        if each.mistake:  # The line falls from where the better move would have kept it.
            points[each.seat].append((move - 0.5, round(each.chance + each.cost, 3)))
            words = {"played": printable(each.played), "better": printable(each.better)}
            place = {"move": move, "seat": each.seat, "reference": each.reference}
            mistakes.append({**place, **words, "cost": round(each.cost, 4), "chance": chance})
        points[each.seat].append((move, chance))
    for seat in seats:
        settled = drawn.faulted_at.get(seat, drawn.last_move)  # An offender's line falls at its fault.
        points[seat] += [(move, review.seats[seat].result) for move in sorted({settled, drawn.last_move})]
    packed = {
        "judge": printable(judge),
        "measure": "Chance to win" if drawn.match.table.players == 2 else "Expected share of rivals beaten",
        "lines": [{"seat": seat, "points": line} for seat, line in points.items()],
        "mistakes": mistakes,
    }
    return pack(packed)
