"""A bot's costs over many matches."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from math import exp, hypot, sqrt

from arena.core import Seat
from arena.core.identity import Deal
from arena.records.matches import Entrant
from arena.tools.review.groups import group_mistakes
from arena.tools.review.records import BotReview, MatchReview, Review

# A short run may have missed the rare match that is thrown away, at a cost of one half. By the rule of
# three, it can plausibly have missed three.
_UNSEEN_COST = 1.5


def summarise(reviews: Sequence[MatchReview]) -> Review:
    decisions = sorted((each for review in reviews for each in review.decisions), key=lambda each: -each.cost)
    seatings: dict[tuple[str, Entrant], list[tuple[MatchReview, Seat]]] = defaultdict(list)
    for review in reviews:
        for seat in review.judged:
            seatings[review.match.table.id, review.match.entrants[seat]].append((review, seat))
    tables = list(dict.fromkeys(table for table, _ in seatings))
    bots = sorted(
        map(_bot_review, seatings.values()), key=lambda row: (tables.index(row.table.id), row.cost_per_match)
    )
    return Review(decisions, bots, list(reviews), group_mistakes(reviews))


def cost_interval(by_deal: Sequence[Sequence[float]]) -> tuple[float, float] | None:
    """95%, for the mean cost a match. Matches with one deal are alike, so a deal is one observation."""
    deals, matches = len(by_deal), sum(map(len, by_deal))
    if deals < 2:
        return None
    from scipy.special import stdtrit  # Slow to import, and one match needs none.

    mean = sum(map(sum, by_deal)) / matches
    squares = sum((sum(costs) - mean * len(costs)) ** 2 for costs in by_deal)
    radius = float(stdtrit(deals - 1, 0.975)) * sqrt(squares * deals / (deals - 1)) / matches
    # Costs have a floor and a long tail, so the lower end is taken on a log scale.
    low = mean * exp(-radius / mean) if mean else 0.0
    return low, mean + hypot(radius, _UNSEEN_COST / deals)


def _bot_review(seatings: Sequence[tuple[MatchReview, Seat]]) -> BotReview:
    by_deal: dict[Deal, list[float]] = defaultdict(list)
    costs: dict[str, float] = defaultdict(float)
    asked, mistakes, net_cost = Counter[str](), Counter[str](), 0.0
    for review, seat in seatings:
        own = [each for each in review.decisions if each.seat == seat]
        by_deal[review.match.deal].append(sum(each.cost for each in own))
        for each in own:
            costs[each.decision] += each.cost
            asked[each.decision] += 1
            mistakes[each.decision] += each.mistake
            net_cost += each.net_cost
    (first, seat), count = seatings[0], len(seatings)
    kinds = sorted(costs, key=lambda kind: -costs[kind])
    return BotReview(
        *first.match.entrants[seat],
        table=first.match.table,
        judge=first.judge,
        matches=count,
        faults=sum(fault.seat == seat for review, seat in seatings for fault in review.match.faults),
        cost_per_match=sum(map(sum, by_deal.values())) / count,
        interval=cost_interval(list(by_deal.values())),
        by_decision={kind: costs[kind] / count for kind in kinds},
        net_cost_per_match=net_cost / count,
        mistakes={kind: mistakes[kind] for kind in kinds},
        decisions={kind: asked[kind] for kind in kinds},
    )
