"""The commands of docs/running-a-class.md, from a course site's zip to marks and feedback."""

import csv
import io
import json
import shlex
import shutil
import zipfile

import pytest

from tests.support import bot_source, needs
from tests.test_manual import blocks

ANA, BEN, CY, DEE = "Ana María_101", "Ben_102", "Cy_103", "Dee_104"


def write_export(desk, files):
    with zipfile.ZipFile(desk.path / "export.zip", "w") as export:
        for (student, name), text in files.items():
            export.writestr(f"{student}_assignsubmission_file/{name}", text)


def follow(desk, block, seed=""):
    for line in block.splitlines():
        command, _, target = line.replace("--rounds 200", "--rounds 2").replace("SEED", seed).partition(" > ")
        arguments = shlex.split(command)[1:]
        if arguments[0] == "tournament":
            arguments += ["--move-time", 60, "--startup-time", 60, "--jobs", 1]
        shown = desk.run(*arguments, code=int(arguments[0] == "check")).stdout
        if target:
            desk.write(target, shown)
    return shown


@needs("sandbox")
def test_the_walk_from_an_export_to_marks_and_feedback(desk):
    walk, resubmission = (code for _, code in blocks("docs/running-a-class.md")[:2])
    handed_in = {
        (ANA, "bot.py"): bot_source(top="print('a note of ana', file=sys.stderr)"),
        (BEN, "project/final.py"): bot_source(top="print('a note of ana', file=sys.stderr)"),
        (CY, "bot.py"): "def (",
        (DEE, "report.pdf"): "%PDF",
    }
    write_export(desk, handed_in)
    desk.bot("staff/headmistress.py", salt=9, top="print('a secret of the staff', file=sys.stderr)")
    desk.bot("staff/tutor.py", salt=8)
    marking, _, feedback = walk.partition("arena report")
    follow(desk, marking)
    shutil.copytree(desk.path / "results", desk.path / "before-feedback")
    assert "24 matches replayed as stored" in follow(desk, f"arena report{feedback}")

    rows = {row["bot"]: row for row in csv.DictReader(io.StringIO((desk.path / "marks.csv").read_text()))}
    assert {name: row["status"] for name, row in rows.items()} == {
        ANA: "rated",
        BEN: "rated",
        CY: "failed",
        DEE: "failed",
    }
    ana = rows[ANA]
    shares = [float(ana[f"against {name}"]) for name in ("greedy", "headmistress", "tutor")]
    assert float(ana["score"]) == pytest.approx(sum(shares) / 3)
    assert (rows[BEN]["score"], rows[BEN]["place"], rows[BEN]["same_as"]) == (ana["score"], "1", ANA)
    assert ("SyntaxError" in rows[CY]["reason"], "report.pdf" in rows[DEE]["reason"]) == (True, True)
    pages = {page.stem: page.read_text() for page in (desk.path / "feedback").iterdir()}
    assert pages.keys() == rows.keys()
    assert [name for name, page in pages.items() if "SyntaxError" in page] == [CY]
    assert not any(
        word in page for page in pages.values() for word in ("headmistress", "secret of the staff")
    )

    shutil.rmtree(desk.path / "results")  # Feedback bars a resubmission from these deals.
    (desk.path / "before-feedback").rename(desk.path / "results")
    write_export(desk, handed_in | {(CY, "bot.py"): bot_source(salt=3)})
    [first] = json.loads(desk.run("tournaments", "--format", "json").stdout)
    assert "12 new matches" in follow(desk, resubmission, first["seed"])
    marks = {row["bot"]: row for row in json.loads(desk.run("marks", "--format", "json").stdout)}
    assert (marks[CY]["matches"], marks[ANA]["score"]) == (12, float(ana["score"]))
    assert "is void" in desk.run("void", "last").stdout
    void = desk.run("marks")
    assert ("tournament 2 is void" in void.stdout, "--tournament ID" in void.stderr) == (True, True)
