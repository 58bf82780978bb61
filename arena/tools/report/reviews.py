"""A judge's view of a replay, for scripts/review.js."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from arena.core.text import printable
from arena.records.matches import Entrant, Match
from arena.records.settings import Say
from arena.tools.report.disguise import Disguise
from arena.views.web.frames import Drawn, Replay
from arena.views.web.packing import pack

if TYPE_CHECKING:
    from arena.tools.review import MatchReview
    from arena.tools.review.records import JudgedDecision

Reviewer = Callable[[Sequence[Match]], Sequence["MatchReview"]]

_MOST_GROUPS = 3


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
    lines, remarks = [], []
    # The last step may take several frames, and its first can already say who has won.
    ended = max([0, *drawn.decided_at.values(), *drawn.faulted_at.values()])
    for seat in seats:
        own = [each for each in review.decisions if each.seat == seat]
        costliest = max((each for each in own if each.cost), key=lambda each: each.cost, default=None)
        points: list[tuple[float, float]] = []
        for each in own:
            move = drawn.decided_at[seat, each.request_id]
            if each.mistake or each is costliest:
                # The line falls from where the better move would have kept it.
                before = move - 0.5 if points and points[-1][0] >= move - 1 else move - 1
                points.append((before, round(each.chance + each.cost, 3)))
                remarks.append({"move": move, "costliest": each is costliest, **_remark(each)})
            points.append((move, round(each.chance, 3)))
        settled = drawn.faulted_at.get(seat, ended)  # An offender's line falls at its fault.
        points += [(move, review.seats[seat].result) for move in sorted({settled, drawn.last_move})]
        lines.append({"seat": seat, "points": points, "leads": _leads(drawn, own, settled)})
    packed = {
        "judge": printable(judge),
        "measure": "Chance to win" if drawn.match.table.players == 2 else "Expected share of rivals beaten",
        "lines": lines,
        "remarks": sorted(remarks, key=lambda remark: remark["move"]),
        "lessons": _lessons(drawn, review, seats),
    }
    return pack(packed)


def _leads(drawn: Drawn, own: Sequence["JudgedDecision"], settled: int) -> list[tuple[int, str]]:
    """From each move on, the lead that the seat can expect while the match is all but decided."""
    leads = [
        (
            drawn.decided_at[each.seat, each.request_id],
            f"{each.leads[each.choice]:+.1f}" if each.leads and each.lead_cost is not None else "",
        )
        for each in own
    ]
    return [*leads, (settled, "")] if any(lead for _, lead in leads) else []


def _lessons(drawn: Drawn, review: "MatchReview", seats: Sequence[int]) -> list[dict[str, Any]]:
    """Each seat's costliest groups of mistakes, at the worst move of each, and the judge's advice."""
    from arena.tools.review.groups import group_mistakes
    from arena.tools.review.output import group_text

    lessons = []
    for seat in seats:
        own = [each for each in review.decisions if each.seat == seat]
        groups = group_mistakes([replace(review, decisions=own)])[:_MOST_GROUPS]
        told = [(group.decisions[0], f"{group_text(group)}.") for group in groups]
        told += [(each, f"advice: {each.advice}") for each in own if each.advice]
        lessons += [
            {
                "seat": seat,
                "move": drawn.decided_at[seat, each.request_id],
                "text": printable(text, keep="\n"),
            }
            for each, text in told
        ]
    return lessons


def _remark(judged: "JudgedDecision") -> dict[str, Any]:
    """On a mistake, or on a seat's costliest move. `doubt` says why that is no mistake."""
    from arena.tools.review.costs import LEAST_MISTAKE

    doubt = (
        "That is too little to count as a mistake."
        if judged.cost < LEAST_MISTAKE
        else "That is within the judge's noise, so it may be no mistake."
    )
    return {
        "seat": judged.seat,
        "reference": judged.reference,
        "played": printable(judged.played),
        "better": printable(judged.better),
        "cost": round(judged.cost, 4),
        "chance": round(judged.chance, 3),
        "doubt": "" if judged.mistake else doubt,
    }
