"""What a comparison's deals show beside its verdict."""

from collections import defaultdict
from collections.abc import Sequence
from math import comb
from statistics import fmean

from arena.engine.scheduling.difference import UntilDifference
from arena.engine.scheduling.stop_rules import FAULTS_IN_A_ROW, UntilVerdict
from arena.ratings.leads import Lead
from arena.ratings.sequential import SequentialTest
from arena.records.experiment import Experiment
from arena.records.matches import Entrant, MatchSummary


def deals_a_round(plan: Experiment) -> int:
    return comb(len(plan.against), plan.table.players - 1) if plan.against else 1


def matches_a_deal(plan: Experiment) -> int:
    return plan.table.players * (2 if plan.against else 1)


class Deals:
    """A comparison's stop rule. It also keeps NEW's lead in the game's own points."""

    def __init__(self, plan: Experiment) -> None:
        self._new, self._old = new, old = plan.bots[:2]
        self.rule = (
            UntilDifference(new, old, plan.against, plan.table.players, plan.margin)
            if plan.against
            else UntilVerdict(new, old, SequentialTest(plan.margin))
        )
        self.lead = Lead()
        self._a_round = deals_a_round(plan) * matches_a_deal(plan)
        self._round: list[MatchSummary] = []
        self._has_finished_one = False

    @property
    def both_are_broken(self) -> bool:
        """With two seats the first fault ends a match, so two broken bots take turns and look `equal`."""
        faults = self.rule.faults[self._new], self.rule.faults[self._old]
        take_turns = not self._has_finished_one and all(faults) and self.rule.matches >= FAULTS_IN_A_ROW
        return take_turns or self.rule.both_faulted >= FAULTS_IN_A_ROW

    def hear(self, match: MatchSummary) -> bool:
        self.rule.hear(match)
        offenders = {match.entrants[seat] for seat in match.offenders}
        self._has_finished_one |= offenders.isdisjoint((self._new, self._old))
        if self._round and self._round[0].round != match.round:
            self._round = []
        self._round.append(match)
        if len(self._round) == self._a_round:
            by_deal = defaultdict(list)
            for each in self._round:
                by_deal[each.seed].append(each)
            for matches in by_deal.values():
                self._add_deal(matches)
        return self.bars(match.table_id, match.entrants)

    def bars(self, table_id: str, members: Sequence[Entrant]) -> bool:
        return self.both_are_broken or self.rule.bars(table_id, members)

    def _add_deal(self, matches: Sequence[MatchSummary]) -> None:
        # After a fault the points are those of half a match, or a stand-in's. The deal's other seatings go
        # too, since they alone would carry one seat's luck.
        if any(match.offenders for match in matches):
            return
        if isinstance(self.rule, UntilVerdict):
            self.lead.add([_lead(match, self._new, [self._old]) for match in matches])
            return
        new, old = (
            [
                _lead(match, side, [each for each in match.entrants if each != side])
                for match in matches
                if side in match.entrants
            ]
            for side in (self._new, self._old)
        )
        self.lead.add(new, fmean(old))


def _lead(match: MatchSummary, bot: Entrant, rivals: Sequence[Entrant]) -> float:
    points = dict(zip(match.entrants, match.scores, strict=True))
    return points[bot] - fmean(points[rival] for rival in rivals)
