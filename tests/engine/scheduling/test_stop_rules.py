from arena.engine.scheduling.stop_rules import UntilVerdict, Withdrawals
from arena.ratings.sequential import SequentialTest
from arena.records.matches import MatchSummary
from tests.engine.scheduling.fakes import TABLE, entry

A, B, C = (entry(name).entrant for name in "abc")


def summary(number, ranks=(0, 1), offenders=(), table=TABLE.id):
    """The schedule's match of this number, with A's rank and fault first."""
    round_, rotation = divmod(number, 2)
    turned = slice(None, None, 1 - 2 * rotation)
    seats = [seat ^ rotation for seat in offenders]
    return MatchSummary(
        round_, "ab", rotation, f"m{number}", table, "seed", (A, B)[turned], ranks[turned], seats
    )


def test_the_tenth_fault_in_a_row_withdraws_a_bot_from_that_table():
    rule = Withdrawals()
    assert [rule.hear(summary(number, offenders=[1])) for number in range(10)] == [False] * 9 + [True]
    assert (rule.of(entry("b")), rule.of(entry("a"))) == (("m9", 10), None)
    assert rule.bars(TABLE.id, [B, C])
    assert not rule.bars(TABLE.id, [A, C])
    assert not rule.bars("another table", [A, B])


def test_a_streak_must_span_three_deals():
    rule = Withdrawals()
    crowded = [summary(0, offenders=[1])._replace(round=number // 12) for number in range(25)]
    assert [rule.hear(match) for match in crowded] == [False] * 24 + [True]
    assert rule.of(entry("b")).faults == 25


def test_a_fixed_opponent_is_never_withdrawn():
    rule = Withdrawals(exempt=[B])
    assert not any(rule.hear(summary(number, offenders=[1])) for number in range(30))


def test_a_clean_match_ends_a_streak_but_not_one_at_another_table():
    rule = Withdrawals()
    assert not any(rule.hear(summary(number, offenders=[1] * (number != 9))) for number in range(19))
    assert not rule.hear(summary(19, table="another table"))
    assert rule.hear(summary(19, offenders=[1]))


def test_a_verdict_comes_only_at_the_end_of_a_deal():
    rule = UntilVerdict(A, B, SequentialTest())
    last = next(number for number in range(100) if rule.hear(summary(number)))
    assert (rule.test.verdict, rule.matches, 2 * rule.test.deals) == ("better", last + 1, last + 1)
    assert rule.bars(TABLE.id, [A, B])


def test_a_deal_in_which_both_faulted_is_no_evidence_and_ten_such_matches_stop_the_run():
    rule = UntilVerdict(A, B, SequentialTest())
    assert not rule.hear(summary(0))
    assert [rule.hear(summary(number, (0, 0), [0, 1])) for number in range(1, 11)] == [False] * 9 + [True]
    assert (rule.test.deals, rule.faults) == (0, {A: 10, B: 10})
