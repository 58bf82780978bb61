"""`export --decisions` gives what the bots were really sent, and what they chose."""

import csv
import io
import json

import pytest

import arena
from arena import rl
from tests.support import Desk

_DIARY = """
with open({path!r}, "a") as diary:
    print(json.dumps({{**message, "choice": choice}}), file=diary)
"""


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    with Desk(tmp_path_factory.mktemp("decisions")) as desk:
        desk.bot("ana", act=_DIARY.format(path=str(desk.path / "diary")))
        desk.bot("bo", act="if message['id'] == 9: choice = -1", salt=1)
        desk.play("--game", "fika", "--trust", desk.path)
        yield desk


def test_a_row_is_what_the_bot_was_sent_and_chose(played):
    rows = played.export("--decisions", "--bot", "ana")
    diary = [json.loads(line) for line in (played.path / "diary").read_text().splitlines()]

    def essence(rows, id_field):
        fields = (id_field, "decision", "view", "legal", "choice")
        return sorted(json.dumps([row[field] for field in fields]) for row in rows)

    assert essence(rows, "request_id") == essence(diary, "id") != []
    assert {(row["bot"], row["rank"]) for row in rows} == {("ana", 0)}
    assert rows == list(arena.read_decisions(bot="ana", db=played.db))
    numbers = rl.env("fika").encoder
    assert all(rows[0][key] == numbers.hello[key] for key in ("game", "variant", "players", "options"))
    assert all(numbers.mask(row)[numbers.action(row, row["choice"])] for row in rows)


def test_every_decision_is_there_in_order_and_a_fault_has_no_choice(played):
    rows = list(arena.read_decisions("fika", tournament=1, db=played.db))
    matches = played.matches()
    assert [(row["match"], row["choice"]) for row in rows] == [(m.id, c) for m in matches for c in m.choices]
    faults = [(row["bot"], row["request_id"], row["rank"]) for row in rows if row["choice"] is None]
    assert faults == [("bo", 9, 1)] * 2
    for row in rows:
        row["legal"][0].clear()
    assert all(row["legal"][0] for row in arena.read_decisions(db=played.db))


def test_other_formats_and_filters(played):
    first = next(csv.DictReader(io.StringIO(played.run("export", "--decisions", "--format", "csv").stdout)))
    assert json.loads(first["view"]) == next(arena.read_decisions(db=played.db))["view"]
    nothing = played.run("export", "--decisions", "--game", "dicy-cards")
    assert (nothing.stdout, nothing.stderr) == ("", "No stored decision fits.\n")
    assert "did you mean ana" in played.run("export", "--bot", "anna", code=2).stderr
