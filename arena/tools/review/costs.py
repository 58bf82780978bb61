"""From a judge's opinions of one match to costs, mistakes and luck."""

from collections.abc import Mapping, Sequence
from statistics import NormalDist

from arena.core import Game, Seat
from arena.core.errors import ArenaError
from arena.core.referee import Question
from arena.hosting.wire.messages import Opinion
from arena.records.matches import Entrant, Match
from arena.records.replay import replay
from arena.tools.review.records import JudgedDecision, MatchReview, SeatAccount

LEAST_MISTAKE = 0.02
_FALSE_ALARMS = 0.01  # Of decisions in which all actions are truly as good.
_SURE = 0.01  # Chances this near to 0 or to 1 say too little to rank actions by.
_MOST_NOISE = 0.03  # With more, a value of 0 or 1 may only mean that a few trials all ended alike.


def standing(value: float) -> float:
    """A value, with all but certain counted as certain."""
    return 0.0 if value <= _SURE else 1.0 if value >= 1 - _SURE else value


def ranking(opinion: Opinion) -> list[int]:
    """The actions, best first: by the chance, and by the lead among those that are all but won or lost."""
    values, leads = opinion.values, opinion.leads
    merits = [(standing(value), leads[index] if leads else 0, value) for index, value in enumerate(values)]
    return sorted(range(len(values)), key=merits.__getitem__, reverse=True)


def is_decided(opinion: Opinion, action: int) -> bool:
    """Whether only the lead tells this action from the best."""
    if not opinion.leads or opinion.noise > _MOST_NOISE:
        return False
    best = standing(max(opinion.values))
    return best in (0, 1) and standing(opinion.values[action]) == best


def noise_margin(opinion: Opinion) -> float:
    """The cost that noise can explain. It grows with the actions, since the best of many is often lucky."""
    others = max(len(opinion.values) - 1, 1)
    return opinion.noise * NormalDist().inv_cdf(1 - _FALSE_ALARMS / others)


def is_mistake(opinion: Opinion, choice: int) -> bool:
    cost = _cost(opinion, choice)
    return cost >= LEAST_MISTAKE and cost > noise_margin(opinion)


def net_cost(opinion: Opinion, choice: int) -> float:
    """The cost, shrunk by the part of the values' spread that is noise. Plain costs add up to too much."""
    values = opinion.values
    mean = sum(values) / len(values)
    spread = sum((value - mean) ** 2 for value in values) / max(len(values) - 1, 1)
    return _cost(opinion, choice) * max(1 - opinion.noise**2 / 2 / spread, 0.0) if spread else 0.0


def review_of(
    game: Game, match: Match, judge: Entrant, opinions: Mapping[Seat, Sequence[Opinion]]
) -> MatchReview:
    """`opinions` has one for each request to each judged seat."""
    decisions: list[JudgedDecision] = []
    forfeited = {fault.seat: 0.5 for fault in match.faults}  # What each offender could still expect.
    playing = set(range(match.table.players)) - {fault.seat for fault in match.faults if not fault.request_id}
    gifts = [0.0] * match.table.players

    def weigh(seat: Seat, question: Question, choice: int | None) -> None:
        if seat not in opinions:
            return
        opinion = opinions[seat][question.id - 1]
        values = opinion.values
        if len(values) != len(question.legal):
            raise ArenaError(
                f"the stored review of match {match.id} does not fit its rules; "
                "delete its rows from the database table `reviews`"
            )
        if choice is None:
            forfeited[seat] = max(values)
            playing.discard(seat)
            return
        cost = _cost(opinion, choice)
        best, lead_cost = values.index(max(values)) if cost else choice, None
        if (leads := opinion.leads) and is_decided(opinion, choice):
            top = ranking(opinion)[0]
            lead_cost = leads[top] - leads[choice]
            best = top if lead_cost else best
        played, better = (
            game.describe_action(question.decision, question.legal[index], question.view)
            for index in (choice, best)
        )
        played_kind, better_kind = (
            game.kind_of_action(question.decision, question.legal[index], question.view)
            for index in (choice, best)
        )
        decisions.append(
            JudgedDecision(
                *(match.id, seat, match.bots[seat], match.versions[seat], question.id, question.decision),
                *(choice, best, cost, opinion.noise, net_cost(opinion, choice), is_mistake(opinion, choice)),
                *(played, better, values, leads, lead_cost),
                *(played_kind, better_kind, opinion.advice, match.notes.get((seat, question.id))),
            )
        )
        # Shares have a fixed sum, so what one seat gives up goes to its rivals, here in equal parts.
        rivals = playing - {seat} or set(range(len(gifts))) - {seat}
        for rival in rivals:
            gifts[rival] += decisions[-1].net_cost / len(rivals)

    replay(game, match, on_question=weigh)
    whole = len(opinions) == match.table.players
    accounts = _accounts(match.ranks, decisions, gifts, forfeited) if whole else []
    return MatchReview(match, judge, sorted(opinions), decisions, accounts)


def _cost(opinion: Opinion, choice: int) -> float:
    return round(max(opinion.values) - opinion.values[choice], 12)  # 0.3 - 0.28 is not under 0.02.


def _accounts(
    ranks: Sequence[int],
    decisions: Sequence[JudgedDecision],
    gifts: Sequence[float],
    forfeited: Mapping[Seat, float],
) -> list[SeatAccount]:
    seats, rivals = range(len(ranks)), max(len(ranks) - 1, 1)
    results = [1 - (rank + (ranks.count(rank) - 1) / 2) / rivals for rank in ranks]
    costs = [sum(each.net_cost for each in decisions if each.seat == seat) for seat in seats]
    lost = [forfeited[seat] - results[seat] if seat in forfeited else 0.0 for seat in seats]
    accounts = []
    for seat in seats:
        forfeits = (sum(lost) - lost[seat]) / rivals - lost[seat]
        luck = results[seat] - 0.5 + costs[seat] - gifts[seat] - forfeits
        accounts.append(SeatAccount(seat, results[seat], 0.0 - costs[seat], gifts[seat], forfeits, luck))
    return accounts
