"""What a start keeps of the stored league, and what a flag changes."""

from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import pytest

from arena import UsageError
from arena.games.dice_girls import deck_file
from arena.league.hiding import Hiding
from arena.league.opening import Flags, apply_flags, describe_changes, open_league
from arena.league.state import League
from arena.records.access import Access
from arena.records.limits import MIB
from arena.records.matches import Entrant
from arena.store.league.leagues import LeagueSettings, latest_league
from arena.store.league.submissions import add_submission

COURSE = Flags(
    game="dice-girls",
    variant="basic",
    move_time=5,
    folders=[Path("rivals")],
    with_bots=["greedy"],
    against=["staff"],
    hide=["staff"],
    close_at=datetime(2031, 5, 30, 17, tzinfo=UTC),
    uploads_an_hour=3,
    limits={"memory": 512 * MIB, "log_size": MIB},
    sandbox_allow=[Path("runtime")],
)


@pytest.fixture
def start(store, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "staff").mkdir()

    def start(flags=Flags()):  # noqa: B008
        last = latest_league(store)
        open_league(store, apply_flags(last.settings if last else LeagueSettings(), flags, print), [])
        return latest_league(store)

    return start


def test_a_start_without_flags_changes_nothing_from_any_folder(start, monkeypatch, tmp_path):
    first = start(COURSE)
    assert (first.settings.against, first.settings.close_at) == ([str(tmp_path / "staff")], COURSE.close_at)
    assert start(COURSE).settings == first.settings
    monkeypatch.chdir("staff")
    again = start()
    assert (again.run.id, again.settings) == (first.run.id, first.settings)
    assert list(describe_changes(first.settings, again.settings)) == []


@pytest.mark.parametrize(
    ("flags", "changed", "league", "words"),
    [
        (Flags(close_at="never"), "close_at", 1, "is now never. The ratings stay."),
        (Flags(uploads_an_hour=9), "uploads_an_hour", 1, "was 3, and is now 9"),
        (Flags(against=["none"]), "against", 1, "is now none. A bot that leaves"),
        (Flags(move_time=2), "tables", 1, "2 s a move) is played from now on"),
        (Flags(limits={"log_size": 2 * MIB}), "limits", 1, "The ratings stay"),
        (Flags(limits={"memory": 100 * MIB}), "limits", 2, "was 512M, and is now 100M. Matches under other"),
    ],
)
def test_a_flag_changes_one_setting_and_says_what_that_does(start, flags, changed, league, words):
    old, new = start(COURSE).settings, start(flags)
    assert new.settings != old == replace(new.settings, **{changed: getattr(old, changed)})
    assert new.run.id == league
    assert words in " ".join(describe_changes(old, new.settings))


def test_the_league_after_a_void_one_has_its_settings(start, store):
    first = start(COURSE)
    store.execute("UPDATE tournaments SET void = 1")
    assert (start().run.id, start().settings) == (2, first.settings)


def test_a_table_keeps_its_deck_without_the_file_and_never_drops_it_in_silence(start, tmp_path):
    built_in = next(Path(deck_file.__file__).parent.glob("*.toml")).read_text()
    (tmp_path / "deck.toml").write_text(built_in.replace('name = "', 'name = "Old '))
    [table] = start(Flags(game="dice-girls", options={"deck": "deck.toml"})).settings.tables
    (tmp_path / "deck.toml").unlink()
    assert start(Flags(game="dice-girls", move_time=3)).settings.tables == [replace(table, move_time=3)]
    with pytest.raises(UsageError, match="--option deck=FILE"):
        start(Flags(variant="basic"))


def test_trust_lasts_until_sandbox_ends_it():
    trusted = LeagueSettings(access=Access(trusted=frozenset([Entrant("mine", "v1")])))
    assert apply_flags(trusted, Flags(), print).access == trusted.access
    strict = apply_flags(trusted, Flags(sandbox=True), print)
    assert apply_flags(strict, Flags(), print).access == Access(strict=True)
    assert apply_flags(strict, Flags(trust=["mine"]), print).access == Access()


def test_one_bot_of_a_hidden_folder_is_shown_and_later_ones_stay_hidden(start, store, tmp_path):
    def labels(flags):
        hiding = Hiding(start(flags).settings.hiding)
        for name in ("aide", "boss"):
            hiding.learn(add_submission(store, name, str(tmp_path / "staff" / f"{name}.py")))
        return hiding.labels

    assert labels(COURSE) == {"aide": "hidden-1", "boss": "hidden-2"}
    assert labels(Flags(unhide=["aide"])) == labels(Flags()) == {"boss": "hidden-2"}
    assert labels(Flags(unhide=["staff"])) == {}
    assert labels(Flags(hide=["staff"])) == {"aide": "hidden-1", "boss": "hidden-2"}


def test_allowed_folders_are_replaced_or_emptied(start, tmp_path):
    start(COURSE)
    assert start(Flags(sandbox_allow=[Path("jdk")])).settings.access.allowed == (str(tmp_path / "jdk"),)
    assert start(Flags(sandbox_allow=[Path("none")])).settings.access.allowed == ()


@pytest.mark.parametrize(
    "moved", [{"against": ["new/staff"]}, {"against": ["none"], "folders": ["new/staff"]}]
)
@pytest.mark.parametrize("answer", ["hide", "unhide"])
def test_what_takes_the_place_of_a_hidden_folder_must_be_hidden_or_shown(start, tmp_path, moved, answer):
    start(COURSE)
    (tmp_path / "staff").rename(tmp_path / "moved")
    (tmp_path / "new").mkdir()
    (tmp_path / "moved").rename(tmp_path / "new/staff")
    with pytest.raises(UsageError, match=r"add --hide \S+new/staff, or --unhide"):
        start(Flags(**moved))
    start(Flags(**moved, **{answer: ["new/staff"]}))
    start(Flags(with_bots=[str(tmp_path)]))


def test_a_system_that_cannot_confine_takes_no_uploads():
    assert "cannot confine" in League(None, None, 20, None, False, *[None] * 5).why_closed()
