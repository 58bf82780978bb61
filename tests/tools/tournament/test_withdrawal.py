from tests.support import deal_of, flat
from tests.tools.shell_bots import shell_bot

TWO_GAMES = """ready='{"type":"ready","games":["fika","quick"]}'"""
# It knows a round by its seed, so it repeats. Its streaks are 4, 8 and 10 long, and then it plays well.
GOOD_SEEDS = {
    deal_of(round_, "steady", "moody").bot_seed(seat) for round_ in (2, 7, *range(13, 20)) for seat in (0, 1)
}


def test_ten_faults_in_a_row_withdraw_a_bot_from_that_table_only(desk):
    shell_bot(desk, "steady", hello=TWO_GAMES)
    shell_bot(desk, "other", hello=TWO_GAMES, salt=1)
    shell_bot(desk, "picky", hello=TWO_GAMES, act="""case $line in *'"game":"fika"'*) exit 3;; esac""")
    shown = flat(desk.play("--game", "all", rounds=3).stdout)
    rows = [row for row in desk.ratings("--tournament", "last") if row["bot"] == "picky"]
    fika = next(row for row in rows if row["game"] == "fika")
    assert (fika["status"], fika["matches"], fika["faults"]) == ("withdrawn", 10, 10)
    assert "code 3" in fika["reason"]
    assert {(row["status"], row["matches"]) for row in rows if row is not fika} == {("rated", 12)}
    assert "picky was withdrawn: faulted in 10 matches in a row" in shown
    assert sum("picky" not in match.bots for match in desk.matches(game="fika")) == 6


def test_withdrawal_is_judged_in_schedule_order_at_any_jobs(desk):
    shell_bot(desk, "steady")
    shell_bot(desk, "moody", start=f"case $seed in {'|'.join(map(str, GOOD_SEEDS))}) ;; *) exit 3;; esac")
    desk.play("--jobs", 1, rounds=20)
    desk.play("--jobs", 3, "--db", "wide.db", rounds=20, env={"PYTHONHASHSEED": "5"})
    assert desk.outcome() == desk.outcome("wide.db")
    moody = desk.standings()["moody"]
    assert (moody.status, moody.matches, moody.faults, desk.stored()) == ("withdrawn", 26, 22, 26)
    desk.run("verify")


def test_a_huge_run_ends_when_nobody_is_left_to_play(desk):
    shell_bot(desk, "one", act="echo no idea >&2; exit 1")
    shell_bot(desk, "two", act="choice=-1")
    desk.play("--jobs", 2, rounds=10_000_000)
    assert [match.rated for match in desk.matches()] == [False] * 10
    assert {(row.status, row.mu) for row in desk.standings().values()} == {("withdrawn", None)}
    assert "no idea" in desk.query("SELECT stderr FROM logs WHERE bot = 'one'")[0][0]


def test_with_three_seats_a_stand_in_finishes_for_the_offender(desk):
    shell_bot(desk, "steady")
    shell_bot(desk, "other", salt=1)
    shell_bot(desk, "crasher", act="exit 1")
    desk.play("--players", 3)
    assert len(desk.matches()) == 3
    for match in desk.matches():
        seat = match.bots.index("crasher")
        assert match.ranks[seat] == 2
        assert list(match.asked) == [1 if other == seat else 3 for other in range(3)]
