"""Mistakes that recur."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from arena.tools.review.records import JudgedDecision, MatchReview, MistakeGroup

_LEAST_SLIP = 1.0  # Of the game's own points.


def group_mistakes(reviews: Iterable[MatchReview]) -> list[MistakeGroup]:
    """The costliest first. Slips that gave up only lead, in a decided match, come after the mistakes."""
    alike: dict[object, list[JudgedDecision]] = defaultdict(list)
    for review in reviews:
        for each in review.decisions:
            if each.mistake or (each.lead_cost or 0) >= _LEAST_SLIP:
                who = review.match.table.id, each.bot, each.version
                alike[who, each.mistake, each.decision, each.played_kind, each.better_kind].append(each)
    return sorted(map(_group, alike.values()), key=_weight, reverse=True)


def _weight(costly: JudgedDecision | MistakeGroup) -> tuple[bool, float]:
    return (True, costly.cost) if costly.lead_cost is None else (False, costly.lead_cost)


def _group(decisions: Sequence[JudgedDecision]) -> MistakeGroup:
    first = decisions[0]
    return MistakeGroup(
        *(first.bot, first.version, first.decision, first.played_kind, first.better_kind),
        cost=sum(each.cost for each in decisions),
        lead_cost=None if first.mistake else sum(each.lead_cost or 0 for each in decisions),
        decisions=sorted(decisions, key=_weight, reverse=True),
    )
