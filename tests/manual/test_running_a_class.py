"""docs/running-a-class.md: its rehearsal from an empty folder, and its commands on a messy export."""

import csv
import json
import zipfile

import pytest

from tests.manual.guide import Guide
from tests.support import bot_source, needs

pytestmark = needs("sandbox")

PAGE = "docs/running-a-class.md"
SIZES = {"--rounds 200": "--rounds 1", "--rounds 400": "--rounds 2"}
ANA, BEN, CY, DEE = "Ana María_101", "Ben_102", "Cy_103", "Dee_104"


def rows_of(desk, name, key="bot"):
    return {row[key]: row for row in csv.DictReader((desk.path / name).read_text().splitlines())}


def seed_in(listed):
    return json.loads(listed.stdout)[-1]["seed"]


def test_the_rehearsal_ends_with_marks_feedback_and_a_final(desk):
    guide = Guide(desk, PAGE, SIZES)
    guide.values["SEED"] = seed_in(guide.follow("arena tournaments"))
    assert "16 matches replayed as stored" in guide.follow("arena verify").stdout
    marks = rows_of(desk, "marks.csv")
    assert {name: row["matches"] for name, row in marks.items()} == {"ana": "8", "ben": "8"}
    assert {page.stem for page in (desk.path / "feedback").iterdir()} == {"ana", "ben"}
    guide.follow("arena logs")
    guide.values["ID"] = guide.follow("arena matches").stdout.splitlines()[1].split()[0]
    assert "ben" in guide.follow("arena replay").stdout
    assert "No difference" in guide.follow("arena debug").stdout

    server = guide.follow("arena serve")
    token = rows_of(desk, "tokens.csv", "name")["cy"]["token"]
    desk.run("submit", "bots/ana.py", "--to", server.address, "--token", token)
    server.terminate()
    assert server.wait(60) == 0
    assert "1 of 2 members with a live bot" in guide.follow("arena members list").stdout
    guide.follow()
    final = rows_of(desk, "final.csv")
    assert (final["cy"]["matches"], final["dee"]["score"], final.keys()) == ("4", "", {"cy", "dee"})


def write_export(desk, files):
    with zipfile.ZipFile(desk.path / "export.zip", "w") as export:
        for (student, name), text in files.items():
            export.writestr(f"{student}_assignsubmission_file/{name}", text)


def test_a_messy_export_gets_a_row_and_a_page_for_each_student(desk):
    handed_in = {
        (ANA, "bot.py"): bot_source(top="print('a note of ana', file=sys.stderr)"),
        (BEN, "project/final.py"): bot_source(top="print('a note of ana', file=sys.stderr)"),
        (CY, "bot.py"): "def (",
        (DEE, "report.pdf"): "%PDF",
        ("Eve_105", "bot.py"): "raise SystemExit('not yet')",
    }
    write_export(desk, handed_in)
    desk.bot("staff/headmistress.py", salt=9, top="print('a secret of the staff', file=sys.stderr)")
    desk.bot("staff/tutor.py", salt=8)
    guide = Guide(desk, PAGE, SIZES | {"--rounds 200": "--rounds 2"})
    guide.codes["arena check"] = 1
    guide.skip_to("arena check")
    guide.follow("arena marks")
    rows = rows_of(desk, "marks.csv")
    assert [rows[name]["status"] for name in sorted(rows)] == ["rated"] * 2 + ["failed"] * 3
    ana = rows[ANA]
    shares = [float(ana[f"against {name}"]) for name in ("greedy", "headmistress", "tutor")]
    assert float(ana["score"]) == pytest.approx(sum(shares) / 3)
    assert (rows[BEN]["score"], rows[BEN]["place"], rows[BEN]["same_as"]) == (ana["score"], "1", ANA)
    assert ("SyntaxError" in rows[CY]["reason"], "report.pdf" in rows[DEE]["reason"]) == (True, True)

    write_export(desk, handed_in | {("Eve_105", "bot.py"): bot_source(salt=3)})
    guide.skip_to("arena tournaments")
    guide.values["SEED"] = seed_in(guide.follow("arena tournaments"))
    assert "12 new matches" in guide.follow("arena tournament").stdout
    assert "36 matches replayed as stored" in guide.follow("arena verify").stdout
    again = rows_of(desk, "marks.csv")
    assert (again["Eve_105"]["matches"], again[ANA]["score"]) == ("12", ana["score"])
    pages = {page.stem: page.read_text() for page in (desk.path / "feedback").iterdir()}
    assert pages.keys() == rows.keys()
    assert [name for name, page in pages.items() if "SyntaxError" in page] == [CY]
    assert not any(
        word in page for page in pages.values() for word in ("headmistress", "secret of the staff")
    )
    assert "is void" in desk.run("void", "last").stdout
    void = desk.run("marks")
    assert ("tournament 2 is void" in void.stdout, "--tournament ID" in void.stderr) == (True, True)
