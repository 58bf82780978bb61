import zipfile

import pytest

from arena.engine.entrants.preparation import open_finder, open_roster
from arena.games.registry import make_table
from arena.hosting.process.containment.supervisor import Supervisor
from arena.league import checks
from arena.league.checks import CheckResult, unpacked, upload_origin, why_rejected
from arena.records.limits import Limits
from arena.records.matches import Entrant
from arena.records.settings import make_settings
from arena.records.tournament import Entry
from tests.support import bot_source

TABLES = FIKA, DICY = make_table("fika"), make_table("dicy-cards")


@pytest.mark.parametrize(
    ("sent", "kept"),
    [
        ("my bot (2).py", "my_bot_2_.py"),
        ("../../etc/x.tar.gz", "x.tar.gz"),
        ("C:\\Users\\ana\\bot.js", "bot.js"),
        ("..", "bot"),
        ("", "bot"),
        ("-rf\0.py", "rf_.py"),
        ("é" * 300 + ".py", "é" * 60 + ".py"),
    ],
)
def test_an_upload_keeps_a_harmless_form_of_its_name(sent, kept):
    assert upload_origin("a/b", sent) == f"upload:a_b/{kept}"


def test_a_small_archive_that_unpacks_to_too_much_is_no_bot(tmp_path, monkeypatch):
    monkeypatch.setattr(checks, "MAX_UNPACKED", 1 << 20)
    with zipfile.ZipFile(tmp_path / "bot.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("bot.py", "print()\n")
        archive.writestr("weights", bytes(2 << 20))
    assert (
        "unpacks to more than 1 MiB"
        in unpacked(
            "ana", "upload:ana/bot.zip", tmp_path / "bot.zip", make_settings(tmp_path / "db", None)
        ).problem
    )


@pytest.mark.parametrize(
    ("reasons", "played_before", "rejected_for"),
    [
        ((None, "crashed"), [FIKA.id], None),
        ((None, "crashed"), [DICY.id], "in dicy-cards, crashed"),
        ((None, checks.unclaimed(DICY)), [DICY.id], None),
        ((checks.unclaimed(FIKA), "crashed"), [], "crashed"),
    ],
)
def test_a_new_version_may_not_break_a_game_that_the_live_one_plays(reasons, played_before, rejected_for):
    entries = [
        Entry(table.id, Entrant("ana", "v"), "", reason=reason)
        for table, reason in zip(TABLES, reasons, strict=True)
    ]
    assert why_rejected(CheckResult(entries, "", 0), TABLES, played_before) == rejected_for


@pytest.mark.parametrize(
    ("pieces", "starts", "reasons"),
    [
        ({}, 2, [None, None]),
        (
            {"hello": "print(json.dumps({'type': 'ready', 'games': ['fika']})); continue"},
            1,
            [None, "not play"],
        ),
        ({"hello": "assert message['game'] != 'fika', 'no cakes'"}, 2, ["no cakes", None]),
        ({"act": "assert message['game'] == 'fika', 'no dice'"}, 2, [None, "no dice"]),
    ],
)
def test_a_check_starts_a_bot_once_for_each_game_that_it_claims(desk, pieces, starts, reasons):
    counter = desk.write("starts", "")
    path = desk.write(
        "mine.py", bot_source(top=f"print(file=open({str(counter)!r}, 'a'), flush=True)", **pieces)
    )
    settings = make_settings(desk.db, None, seed=1, limits=Limits(startup_time=60), trust=[path])
    tables = [make_table(table.game, move_time=60) for table in TABLES]
    with (
        open_finder(settings) as finder,
        open_roster(settings, [], "scratch") as roster,
        Supervisor() as supervisor,
    ):
        outcome = checks.check(roster, finder.find(str(path)), tables, supervisor, lambda: None)
    assert len(counter.read_text()) == starts
    for entry, words in zip(outcome.entries, reasons, strict=True):
        assert words in entry.reason if words else entry.reason is None
