"""`tournament --live` and its extension, on a league that is stored without a server."""

import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
import trio

import arena
from arena.engine.entrants.finder import Finder
from arena.league.members import remove_members
from arena.league.opening import Flags, apply_flags, open_league
from arena.records.limits import MIB, Limits
from arena.store.bots import save_bot
from arena.store.database import open_store
from arena.store.league.leagues import LeagueSettings
from arena.store.league.members import accounts
from arena.store.league.submissions import add_submission, settle_submission
from arena.store.tournaments import find_tournament
from arena.tools.results.verification import verify_ratings
from arena.tools.tournament.live import late_members, limits_like
from tests.league.simulated import TABLE, Simulated
from tests.support import ROOT, bot_source


@pytest.fixture
def hand_in(store, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def hand_in(name, salt):
        arena.add_members(name, db=store.path)
        Path("upload.py").write_text(bot_source(salt=salt))
        origin = f"upload:{name}/upload.py"
        bot = replace(Finder(store, print).find("upload.py").bot, name=name, origin=origin)
        [member] = [each.id for each in accounts(store) if each.name == name]
        with store.writing():
            save_bot(store, bot)
            record = add_submission(store, name, origin, member)
            settle_submission(store, replace(record, status="live", version=bot.entrant.version), "")
        return bot.entrant

    return hand_in


def test_a_final_takes_the_leagues_settings_and_each_mark_is_its_members(store, hand_in):
    flags = Flags("fika", move_time=60, against=["random"], sandbox_allow=[Path("gone")])
    open_league(store, apply_flags(LeagueSettings(), flags, print), [])
    hand_in("bo", 1)
    said, place = [], {"db": store.path, "jobs": 1}
    arena.run_tournament(
        live=True, rounds=1, limits=Limits(memory=300 * MIB), on_message=said.append, **place
    )
    final = find_tournament(store, 2)
    assert (final.limits, [name for name, _ in final.against]) == (
        Limits(memory=300 * MIB, cores=1),
        ["random"],
    )
    assert sum("no longer there" in line for line in said) == 1

    with pytest.raises(arena.UsageError, match="is a league's final"):
        arena.extend_tournament(2, folders=["."], **place)
    hand_in("bo", 2)
    assert late_members(store, final) == []
    remove_members(["bo"], store.path)
    arena.add_members("bo", db=store.path)
    with pytest.raises(arena.UsageError, match="is an earlier member"):
        arena.extend_tournament(2, **place)
    new = hand_in("bo", 3)
    arena.extend_tournament(2, **place)
    assert [
        mark.entrant for mark in arena.read_marks(tournament=2, db=store.path) if mark.status == "rated"
    ] == [new]
    assert late_members(store, find_tournament(store, 2)) == []


def test_a_run_that_only_holds_an_upload_is_no_final(store, hand_in):
    ana, _ = hand_in("ana", 1), hand_in("bo", 2)
    arena.run_tournament("fika", bots=[str(ana), "random"], rounds=1, move_time=60, jobs=1, db=store.path)
    assert late_members(store, find_tournament(store, "last")) == []


def test_a_flag_at_its_default_value_still_changes_the_leagues_limit():
    assert limits_like(Limits(memory=100 * MIB, cores=1), {"memory": Limits.memory}) == Limits(cores=1)


def test_a_seed_that_a_class_can_guess_or_that_had_shared_deals_is_pointed_out(store, hand_in):
    def said_by(folder):
        said = []
        with pytest.raises(arena.UsageError):
            field = {"folders": [folder], "against": ["nobody"]}
            arena.run_tournament("fika", **field, seed=7, on_message=said.append, db=store.path)
        return ["can guess the seed" in " ".join(said), "--deals shared" in " ".join(said)]

    assert (said_by("bots"), said_by("class")) == ([False, False], [True, False])
    shared = {"seed": 7, "deals": "shared", "rounds": 1, "move_time": 60, "jobs": 1}
    arena.run_tournament("fika", **shared, db=store.path)
    assert said_by("bots") == [False, True]


def test_other_limits_take_the_earlier_matches_out_of_every_rating(store):
    def play():
        league = Simulated(store)

        async def story():
            for name in ("ana", "bo"):
                league.enter(name)
            await league.until_rest()
            await trio.sleep(1)
            await league.standings.close()

        league.during(story)
        assert verify_ratings(store) == []
        shown = store.execute("SELECT matches FROM leaderboard").fetchall()
        assert shown == [(league.standings.boards[TABLE.id].matches,)] * 2 != [(0,)] * 2

    play()
    open_league(store, LeagueSettings([TABLE], limits=Limits(memory=300 * MIB)), [])
    assert (store.value("SELECT count(*) FROM leaderboard"), verify_ratings(store)) == (0, [])
    assert store.value("SELECT count(*) > 0 AND NOT max(rated) FROM matches")
    play()


@pytest.mark.skipif(sys.platform != "linux", reason="a league with members runs on Linux")
def test_the_documented_backup_is_private_and_its_restore_takes_no_later_write_along(tmp_path):
    section = (ROOT / "docs/reference/league.md").read_text().partition("### Backup")[2].partition("\n## ")[0]
    backup, restore = re.findall(r"```sh\n(.*?)```", section, re.DOTALL)
    db = tmp_path / "results/arena.db"

    def run(script):
        script = f"umask 022; PATH={Path(sys.executable).parent}:$PATH; {script}"
        subprocess.run(["sh", "-ec", script], cwd=tmp_path, check=True, capture_output=True)

    arena.add_members("ana", db=db)
    with open_store(db):
        run(backup)
        arena.add_members("bo", db=db)
        log = Path(f"{db}-wal").read_bytes()
    assert log
    Path(f"{db}-wal").write_bytes(log)  # As a kill leaves it.
    [copy] = tmp_path.glob("backup-*")
    run(restore.replace("BACKUP", copy.name))
    assert [member.name for member in arena.read_members(db=db)] == ["ana"]
    assert {path.stat().st_mode & 0o777 for path in (copy, db)} == {0o600}
