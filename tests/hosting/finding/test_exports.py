"""A course site's export is a field, with a row for everyone under a name that lasts."""

import unicodedata

import pytest

from arena.core import UsageError
from arena.engine.entrants.naming import as_field
from tests.hosting.finding.handing_in import BOT, PDF, field_of, finder, lay_out, starter, tarred, zipped

HELPED = "import helpers\n" + BOT
MOODLE = {
    "Ana Lee_101_assignsubmission_file/bot.py": HELPED,
    "Ana Lee_101_assignsubmission_file/helpers.py": "",
    "Ana Lee_101_assignsubmission_onlinetext/onlinetext.html": "sorry",
    "Ana Lee_102_assignsubmission_file/work.zip": zipped({"work/v2/player.py": BOT}),
    "Marks Ben_103_assignsubmission_file/report.pdf": PDF,
    "Young Cy_104_assignsubmission_onlinetext/onlinetext.html": "my dog ate it",
}
CANVAS = {
    "leeana_101_50001_bot.py": HELPED,
    "leeana_101_50002_helpers.py": "",
    "leeana_LATE_102_50003_work.tar.gz": tarred({"work/v2/player.py": BOT}),
    "odeben2_103_50004_report.pdf": PDF,
    "youngcy_104_text.html": "my dog ate it",
}
CLASSROOM = {
    "hw1-submissions/hw1-ana/bot.py": HELPED,
    "hw1-submissions/hw1-ana/helpers.py": "",
    "hw1-submissions/hw1-ana/.git/HEAD": "",
    "hw1-submissions/hw1-bea/work/v2/player.py": BOT,
    "hw1-submissions/hw1-ben/report.pdf": PDF,
    "hw1-submissions/hw1-cy/onlinetext.html": "",
}
UUID = "3f2b8c1e-7a4d-4e9b-9c55-0d1e2f3a4b5c"
ANONYMOUS = {
    f"anon_1aB3x_50001_bot-{UUID}.py": HELPED,
    f"anon_1aB3x_50002_helpers-{UUID}.py": "",
    "LATE_anon_23456_50003_work-1.zip": zipped({"player.py": BOT}),
    "anon_Qw7Rt_50004_report.pdf": PDF,
    "anon_zzzzz_text.html": "",
}
BLACKBOARD = {
    "HW1_a_lee_attempt_2031-05-01-10-52-33_first.py": BOT,
    "HW1_a_lee_attempt_2031-05-01-10-52-33.txt": "Name: Ana Lee",
    "HW1_a_lee_attempt_2031-05-02-09-00-00_bot.py": HELPED,
    "HW1_a_lee_attempt_2031-05-02-09-00-00_helpers.py": "",
    "HW1_a_lee_attempt_2031-05-02-09-00-00.txt": "Name: Ana Lee",
    "HW1_b_lee_attempt_2031-05-01-11-00-00_work.zip": zipped({"player.py": BOT}),
    "HW1_code_attempt_2031-05-01-11-00-00_report.pdf": PDF,
    "HW1_dyoung_attempt_2031-05-01-11-00-00.txt": "my dog ate it",
}
BRIGHTSPACE = {
    "1-25 - Ana Lee - Sep 25, 2031 1149 PM/first.py": BOT,
    "1-25 - Ana Lee - Oct 2, 2031 1149 AM/first.py": BOT,
    "1-25 - Ana Lee - Oct 2, 2031 1259 PM/first.py": BOT,
    "1-25 - Ana Lee - Oct 2, 2031 111 PM/bot.py": HELPED,
    "1-25 - Ana Lee - Oct 2, 2031 111 PM/helpers.py": "",
    "2-25 - Ana Lee - Sep 25, 2031 900 PM/work.zip": zipped({"player.py": BOT}),
    "3-25 - Ben - Ode - Sep 25, 2031 900 PM/report.pdf": PDF,
    "4-25 - Cy - Sep 25, 2031 900 PM/text.html": "",
    "index.html": "",
}
BRIGHTSPACE_NAMES = ["Ana Lee_1", "Ana Lee_2", "Ben - Ode_3", "Cy_4"]
GRADESCOPE = {
    "export/submission_999/first.py": BOT,
    "export/submission_1001/bot.py": HELPED,
    "export/submission_1001/helpers.py": "",
    "export/submission_1002/player.py": BOT,
    "export/submission_1003/report.pdf": PDF,
    "export/submission_1004/text.html": "",
    "export/submission_metadata.yml": """---
submission_999:
  :submitters: [{":name": Ana Lee, ":sid": "007"}]
submission_1001:
  :submitters:
  - :name: Ana Lee
    :sid: 007
    :email: ana@example.edu
  :created_at: !ruby/object:ActiveSupport::TimeWithZone
    utc: &1 2031-05-01 10:52:33.000000000 Z
submission_1002:
  :submitters:
  - :name: Ana Lee
    :sid:
    :email: alee2@example.edu
submission_1003:
  :submitters:
  - :name: Zoë
  - :name: Ben
""",
}
MOODLE_NAMES = ["Ana Lee_101", "Ana Lee_102", "Marks Ben_103", "Young Cy_104"]
EXPORTS = {
    "moodle": (MOODLE, MOODLE_NAMES),
    "older moodle": ({name.replace("/", "_/", 1): each for name, each in MOODLE.items()}, MOODLE_NAMES),
    "flat moodle": ({name.replace("/", "_", 1): each for name, each in MOODLE.items()}, MOODLE_NAMES),
    "canvas": (CANVAS, ["leeana_101", "leeana_102", "odeben2_103", "youngcy_104"]),
    "anonymous canvas": (ANONYMOUS, ["anon_1aB3x", "anon_23456", "anon_Qw7Rt", "anon_zzzzz"]),
    "blackboard": (BLACKBOARD, ["a_lee", "b_lee", "code", "dyoung"]),
    "brightspace": (BRIGHTSPACE, BRIGHTSPACE_NAMES),
    "flat brightspace": (
        {name.replace("/", " - "): each for name, each in BRIGHTSPACE.items()},
        BRIGHTSPACE_NAMES,
    ),
    "gradescope": (GRADESCOPE, ["Ana Lee_007", "Ana Lee_alee2", "Ben + Zoë", "submission_1004"]),
    "classroom": (CLASSROOM, ["hw1-ana", "hw1-bea", "hw1-ben", "hw1-cy"]),
}


def deeper(files):
    return {f"download/{name}": content for name, content in files.items()}


FORMS = {
    "folder": lambda folder, files: lay_out(folder / "class", files),
    "deep folder": lambda folder, files: lay_out(folder / "class", deeper(files)),
    "zip": lambda folder, files: lay_out(folder, {"e.zip": zipped(files)}) / "e.zip",
    "deep tarball": lambda folder, files: lay_out(folder, {"e.tgz": tarred(deeper(files))}) / "e.tgz",
    "zip in a folder": lambda folder, files: lay_out(folder / "class", {"e.zip": zipped(files)}),
}


def found(folder, typed):
    return finder().find_all(str(folder / typed), broken_too=True)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("site", EXPORTS)
def test_every_student_has_one_row_in_every_form_of_export(tmp_path, site, form):
    files, names = EXPORTS[site]
    path = FORMS[form](tmp_path, files)
    field = field_of(path)
    assert sorted(field) == names
    helped, nested, essay, typed = (field[name] for name in names)
    assert (helped.snapshot.script, set(helped.snapshot.files)) == ("bot.py", {"bot.py", "helpers.py"})
    assert list(nested.snapshot.files) == ["player.py"]
    assert "no program, only report.pdf" in essay.problem
    assert "no program, only" in typed.problem
    assert sorted(each.location.name for each in found(tmp_path, path)) == names
    for each in (helped, nested):  # Alone as in the class.
        assert [alone.entrant for alone in found(tmp_path, each.location.path)] == [each.entrant]


def test_a_resubmission_to_canvas_keeps_its_name_and_its_files_names(tmp_path):
    again = {
        "leeana_LATE_101_60001_bot-1.py": HELPED + "'weights-2.json'",
        "leeana_LATE_101_60002_helpers-2.py": "",
        "leeana_LATE_101_60003_weights-2.json": "",
    }
    first, second = field_of(lay_out(tmp_path / "a", CANVAS)), field_of(lay_out(tmp_path / "b", again))
    assert set(second["leeana_101"].snapshot.files) == {"bot.py", "helpers.py", "weights-2.json"}
    assert [each.location.name for each in as_field(second.values(), taken=first)] == ["leeana_101"]


@pytest.mark.parametrize(
    "names",
    [
        ["net_128_256_a.py", "net_256_512_a.py"],
        ["net_1_10_a.py", "net_1_20_b.py"],
        ["mine_20240101_120000_old.py", "mine.py", "other.py"],
    ],
)
def test_numbers_in_ordinary_names_are_not_taken_for_canvas(tmp_path, names):
    field = field_of(lay_out(tmp_path / "bots", dict.fromkeys(names, BOT)))
    assert set(field) == {name.removesuffix(".py") for name in names}


@pytest.mark.parametrize(
    ("entry", "name"),
    [
        (". Kim_102_assignsubmission_file/bot.py", ". Kim_102"),
        ("_Kim_102_assignsubmission_file_bot.py", "_Kim_102"),
        ("2cool_7_9001_bot.py", "2cool_7"),
    ],
)
def test_a_student_with_an_odd_name_does_not_vanish(tmp_path, entry, name):
    assert field_of(lay_out(tmp_path / "class", {entry: BOT}))[name].snapshot


def test_namesakes_whom_gradescope_gives_no_number_have_a_row_each(tmp_path):
    names = "".join(f"submission_{number}:\n  :submitters:\n  - :name: Ana\n" for number in (1, 2))
    files = {"submission_1/bot.py": BOT, "submission_2/bot.py": BOT, "submission_metadata.yml": names}
    assert list(field_of(lay_out(tmp_path, files))) == ["Ana (submission_1)", "Ana (submission_2)"]
    with pytest.raises(UsageError, match=r"names in submission_metadata\.yml"):
        field_of(lay_out(tmp_path, {"submission_metadata.yml": "a: ["}))


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("leeana_101_9001_bot.py", "leeana_101_10002_bot-1.py"),
        ("leeana_101_9001_bot.py", "leeana_LATE_101_10002_bot-1.py"),
        ("leeana_101_9001_bot.py", "leeana_LATE_101_10002_better.py"),
        ("leeana_LATE_101_9001_bot.py", "leeana_101_10002_better.py"),  # The deadline was moved.
    ],
)
def test_of_two_canvas_exports_in_one_folder_the_later_upload_plays(tmp_path, earlier, later):
    files = {earlier: BOT + "# The first try.\n", later: BOT}
    snapshot = field_of(lay_out(tmp_path, files))["leeana_101"].snapshot
    assert snapshot.files[snapshot.script] == BOT.encode()


def test_a_document_that_a_students_script_reads_comes_with_it(tmp_path):
    files = {"leeana_101_9001_bot.py": "open('prompt.md')", "leeana_101_9002_prompt-1.md": ""}
    assert set(field_of(lay_out(tmp_path, files))["leeana_101"].snapshot.files) == {"bot.py", "prompt.md"}


def test_an_earlier_attempt_plays_if_it_is_named(tmp_path):
    [named] = found(lay_out(tmp_path, BLACKBOARD), next(iter(BLACKBOARD)))
    assert (named.location.name, named.snapshot.script) == ("a_lee", next(iter(BLACKBOARD)))


@pytest.mark.parametrize("wrapper", ["", "class/", "download/class/"])
def test_a_class_is_a_field_whatever_a_student_has_called_a_file(tmp_path, wrapper):
    files = {f"{wrapper}{name}.py": BOT for name in ("bot", "bot(1)", "mybot - Di Wu")}
    lay_out(tmp_path, {"export.zip": zipped(files)} | files)
    for field in (tmp_path / "export.zip", tmp_path / wrapper):
        assert set(field_of(field)) - {"export"} == {"bot", "bot(1)", "mybot - Di Wu"}


@pytest.mark.parametrize("files", [["bot.py", "first.py"], ["agent.py", "helpers.py"], ["src/agent.py"]])
def test_the_first_student_to_hand_in_is_not_taken_for_the_class(tmp_path, files):
    lay_out(tmp_path / "class/ana", dict.fromkeys(files, HELPED))
    assert list(field_of(tmp_path / "class")) == ["ana"]


@pytest.mark.parametrize(
    ("files", "names"),
    [
        (["easy.py"], ["easy"]),
        (["easy.py", "hard.py"], ["easy", "hard"]),
        (["easy/bot.py"], ["easy"]),
        (["bot.py", "hard.py"], ["staff"]),
    ],
)
def test_a_folder_of_fixed_opponents_is_one_bot_only_if_it_has_a_main_file(tmp_path, files, names):
    lay_out(tmp_path / "staff", dict.fromkeys(files, BOT))
    assert [each.location.name for each in finder().find_staff(str(tmp_path / "staff"))] == names


def test_an_accented_name_is_one_name_however_it_is_encoded(tmp_path):
    folder = lay_out(tmp_path / "class", {unicodedata.normalize("NFD", "José/bot.py"): BOT})
    assert list(field_of(folder)) == ["José"]
    assert [each.location.name for each in found(folder, "José")] == ["José"]


def test_what_is_no_bot_has_a_row_with_its_cause_and_the_organisers_files_have_none(tmp_path):
    causes = {
        "empty/": "it is empty",
        "essay.docx": "only essay.docx",
        "notepad.py.txt": "take .txt off",
        "mailed/bot.py.txt": "bot.py.txt; take .txt off",
        "colab.ipynb": "is a notebook",
        "windows/bot.exe": "a program for Windows",
        "ruby/bot.rb": "bot.toml",
        "hollow.zip": "is no zip",
    }
    others = ["README.md", "marks.csv", "assignment.pdf", "results/", "logs/run.txt", "ana.pdf"]
    field = field_of(lay_out(tmp_path / "class", dict.fromkeys([*causes, *others], "") | {"ana.py": BOT}))
    assert field.pop("ana").snapshot
    problems = {name.replace("/", ".").partition(".")[0]: cause for name, cause in causes.items()}
    assert field.keys() == problems.keys()
    assert [name for name, cause in problems.items() if cause not in field[name].problem] == []


def test_a_comment_does_not_make_a_rival_part_of_a_bot(tmp_path):
    source = starter("c/bot.c")
    field = field_of(lay_out(tmp_path / "class", {"bot.c": source, "ana.c": f"// From bot.c\n{source}"}))
    assert {name: list(each.snapshot.files) for name, each in field.items()} == {
        "ana": ["ana.c"],
        "bot": ["bot.c"],
    }


@pytest.mark.parametrize(
    "files",
    [
        {"mine/main.py": BOT, "mine/test_it.py": "import pytest", "mine/pack.sh": "zip a.zip *"},
        {"mine/Bot.java": starter("java/Bot.java"), "mine/Json.java": starter("java/Json.java")},
        {"mine/Cargo.toml": "", "mine/src/main.rs": starter("rust/src/main.rs")},
        {"mine/Makefile": "", "mine/bot.c": starter("c/bot.c"), "mine/bot": b"\x7fELF"},
        {"mine/src/player.py": BOT},
        {"mine/work.zip": zipped({"player.py": BOT})},
        {"mine.zip": zipped({"project/player.py": HELPED, "project/helpers.py": ""})},
    ],
)
def test_one_project_is_one_bot_and_no_field(tmp_path, files):
    [only] = found(lay_out(tmp_path, files), next(iter(files)).partition("/")[0])
    assert (only.location.name, only.problem) == ("mine", "")


@pytest.mark.parametrize(
    ("files", "plays"),
    [
        (["Fy_1_assignsubmission_file/bot.py", "Fy_1_assignsubmission_file/pyvenv.cfg"], {"Fy_1": True}),
        (
            ["Gi_1_assignsubmission_file/bot.pyc", "Hu_2_assignsubmission_file/bot.py~"],
            {"Gi_1": False, "Hu_2": False},
        ),
        (["al_1_9001_bot.py", "bo_2_9002_bot.pyc"], {"al_1": True, "bo_2": False}),
        (["al/bot.py", "al/pyvenv.cfg", "bo/bot.pyc"], {"al": True, "bo": False}),
        (["team_1_4501_9005_bot.py", "team_1_4502_9006_bot.py"], {"team_1_4501": True, "team_1_4502": True}),
        (["HW_1_alee_attempt_2031-05-01-10-52-33_bot.py"], {"alee": True}),
        (
            ["7-25 - Cy - Sep 25, 2031 803 PM/a.pdf", "7-25 - Cyrus - Sep 26, 2031 803 PM/bot.py"],
            {"Cy_7": True},
        ),
    ],
)
def test_nobody_vanishes_from_a_zip_or_has_two_rows(tmp_path, files, plays):
    field = field_of(FORMS["zip"](tmp_path, dict.fromkeys(files, BOT)))
    assert {name: bool(each.snapshot) for name, each in field.items()} == plays


def test_a_student_whom_gradescope_lists_has_a_row_with_no_folder_and_no_number(tmp_path):
    names = "submission_1:\n  :submitters:\n  - :name: Di\n    :sid: null\n    :email: d@example.edu\n"
    field = field_of(lay_out(tmp_path, {"submission_metadata.yml": names}))
    assert "lists submission_1, but has no such folder" in field["Di_d"].problem
