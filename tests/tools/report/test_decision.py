"""`arena replay ID:SEAT:N`."""

from arena.cli.debugging import replay
from arena.store.database import open_store
from arena.store.matches import save_matches
from arena.store.tournaments import save_table
from tests.tools.report.matches import played


def test_a_late_decision_is_told_with_only_the_last_few_moves(tmp_path, capsys):
    match, db = played("fika"), tmp_path / "arena.db"
    with open_store(db, create=True) as store:
        save_table(store, match.table)
        save_matches(store, [match])
    replay(f"{match.id}:0:{match.asked[0]}", db=db)
    before_the_board = capsys.readouterr().out.partition("FIKA, round")[0]
    assert f"arena replay {match.id[:10]} --seat 0" in before_the_board
    assert "is dealt" not in before_the_board and len(before_the_board.splitlines()) < 15
