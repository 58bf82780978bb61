"""What `arena report` puts in its file, what it keeps out, and where it writes."""

import shutil

import pytest

import arena
from arena.core import UsageError
from arena.core.errors import ArenaError
from arena.games.registry import make_table
from arena.store.database import open_store
from arena.store.tournaments import load_tournaments
from arena.tools import report as web
from arena.tools.report import write_report
from arena.tools.report.selection import Scope, first_meetings
from benchmarks.report_size import fill_store
from tests.tools.report.pages import SEED, charts_in, everything_in, replays_in


@pytest.fixture(scope="module")
def dozen(tmp_path_factory):
    path = tmp_path_factory.mktemp("dozen") / "arena.db"
    fill_store(path, [f"bot-{number}" for number in range(12)], [make_table("fika")], rounds=15, seed="1")
    return path


def test_the_page_allows_no_request_and_holds_no_seed(report):
    text = everything_in(report)
    assert "default-src 'none'" in text
    assert SEED not in text
    assert "://" not in text


def test_what_bots_wrote_and_where_they_live_appears_only_with_logs(desk):
    desk.bot("noisy", start='print("private-diary <b>", file=sys.stderr)')
    desk.bot("crasher", act='raise ValueError("private-error in " + os.getcwd())')
    desk.bot("babbler", act='print("private-reply")')
    desk.bot("broken", top="import private_module")
    desk.run("tournament", "--game", "fika", "--bots", "bots", "--rounds", 1, "--jobs", 1)
    assert "results/report.html" in desk.run("report").stdout
    page = desk.db.parent / "report.html"
    public = everything_in(page)
    assert not [word for word in ("private", str(desk.path), "legal\\", "legal&") if word in public]
    assert all(
        word in public
        for word in ("it crashed as it started (ModuleNotFoundError)", ">crash<", ">malformed<")
    )
    assert {kind for replay in replays_in(page) for _, kind in replay["faults"]} == {"crash", "malformed"}

    desk.run("report", "--logs")
    words = ("private-diary &lt;b&gt;", "private-error", "private-reply", "private_module", "legal&")
    assert all(word in page.read_text() for word in words)


def test_the_first_replays_show_every_bot_and_named_matches_come_on_top(dozen, tmp_path, few):
    *_, last = arena.read_matches(db=dozen)
    write_report(tmp_path / "page.html", db=dozen, say=pytest.fail, matches=[last.id[:9].upper(), last.id])
    named, *sampled = replays_in(tmp_path / "page.html")
    assert named["id"] == last.id
    assert (len(sampled), len({name for replay in sampled for name in replay["names"]})) == (6, 12)
    [chart] = charts_in(tmp_path / "page.html").values()
    assert len(chart["pairs"]) == 66
    for first, second, *_, listed in chart["pairs"]:
        assert [set(chart["meetings"][index][1]) for index in listed] == [{first, second}] * 20


def test_the_sample_stops_when_the_page_is_full(dozen, tmp_path, monkeypatch):
    monkeypatch.setattr(web, "_FILLED_UP_TO", 150_000)
    written = write_report(tmp_path / "page.html", db=dozen, say=pytest.fail)
    assert written.replays > 0
    assert 135_000 < written.size == (tmp_path / "page.html").stat().st_size < 151_000


def test_listing_a_pairs_matches_stops_early_even_if_a_bot_has_left(dozen, tmp_path):
    with open_store(shutil.copy(dozen, tmp_path / "copy.db")) as store:
        store.execute("""DELETE FROM matches WHERE round > 0 AND bots LIKE '%"bot-3"%'""")
        [run], steps = load_tournaments(store), []
        bots = [entry.entrant for entry in run.entries]
        pairs = [frozenset(bots[:2]), frozenset(bots[2:4])]
        scope = Scope(run.tables[0].id, frozenset(bots), [run], whole_schedule=True)
        store.conn.set_progress_handler(lambda: steps.append(1), 100)
        found = first_meetings(store, scope, pairs, 4)
        early = len(steps)
        first_meetings(store, scope, pairs, 1000)
    assert [len(found[pair]) for pair in pairs] == [4, 2]
    assert early < (len(steps) - early) / 3


def test_a_game_or_a_tournament_can_be_reported_alone(db, tmp_path, few):
    copy, page = shutil.copy(db, tmp_path / "copy.db"), tmp_path / "page.html"
    fill_store(copy, ["late", "later"], [make_table("fika")], rounds=1, seed="2")
    for choice, bots in (({"game": "FIKA"}, 5), ({"tournament": "last"}, 2)):
        write_report(page, db=copy, say=pytest.fail, **choice)
        assert [chart["shown"] for chart in charts_in(page).values()] == [bots]
    with pytest.raises(UsageError, match="no rated matches"):
        write_report(page, db=copy, say=pytest.fail, game="dice-girls", tournament="2")


def test_a_match_that_does_not_replay_is_left_out_unless_it_was_asked_for(db, tmp_path):
    copy, page, said = shutil.copy(db, tmp_path / "copy.db"), tmp_path / "page.html", []
    with open_store(copy) as store, store.writing():
        store.execute("UPDATE matches SET scores = '[7,7]'")
    assert write_report(page, db=copy, say=said.append, game="fika").replays == 0
    assert ["does not end as stored" in line for line in said] == [True]
    with pytest.raises(ArenaError, match="cannot be shown"):
        write_report(page, db=copy, say=said.append, matches=[next(arena.read_matches(db=db)).id])


def test_only_an_earlier_report_is_ever_replaced(db, report, tmp_path, few):
    notes, link, before = tmp_path / "notes.html", tmp_path / "link.html", db.read_bytes()
    notes.write_text("<!doctype html>mine")
    link.symlink_to(db)
    for out in (db, db.with_name("arena.db-wal"), link, notes, tmp_path, notes / "page.html"):
        with pytest.raises(UsageError, match="give --out"):
            write_report(out, db=db, say=pytest.fail)
    assert (db.read_bytes(), notes.read_text()) == (before, "<!doctype html>mine")

    earlier = shutil.copy(report, tmp_path / "earlier.html")
    with pytest.raises(UsageError, match="no match has an id"):
        write_report(earlier, db=db, say=pytest.fail, matches=["zz"])
    assert earlier.read_bytes() == report.read_bytes()
    write_report(earlier, db=db, say=pytest.fail)
    assert len(replays_in(earlier)) == 6
    assert sorted(path.name for path in tmp_path.iterdir()) == ["earlier.html", "link.html", "notes.html"]
