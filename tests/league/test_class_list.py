import pytest

from arena import UsageError
from arena.league.class_list import read_class_list

NAMES = ["Ana Núñez", "Bo Li"]


@pytest.fixture
def read(tmp_path):
    def read(content, column=None):
        (tmp_path / "roster.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_class_list(tmp_path / "roster.csv", column, read.said.append)

    read.said = []
    return read


@pytest.mark.parametrize(
    "content",
    [
        "Ana Núñez\nBo Li",
        "\ufeffName\r\nAna Núñez\r\n\r\n Bo  Li \r\n",
        "id;NAME;mark\n1;Ana Núñez;1,5\n;;\n2;Bo Li;2,5\n",
        "sep=;\nName;x\nAna Núñez;1\nBo Li;2\n",
        "E-mail\tFull name\na@x.org\tAna Núñez\nb@x.org\tBo Li\n".encode("utf-16"),
        "name,id\rAna Núñez,1\rBo Li,2\r".encode("cp1252"),
        'Surname,"First name",Email address\nNúñez,Ana,a@x.org\nLi,Bo,b@x.org\n',
        "Student,ID\n    Points Possible,\nAna Núñez,1\nBo Li,2\n",
        "Points,Name\n-,Ana Núñez\n2,Bo Li\n",
        ",Ana Núñez,\n,Bo Li,\n",
        "Games 101, spring\n\nid;name\n1;Ana Núñez\n2;Bo Li\n",
        "Students\nid,name\n1,Ana Núñez\n2,Bo Li\n",
        "Games 101, spring\n# Exported: 2031-05-18\n\nName\nAna Núñez\nBo Li\n",
    ],
)
def test_a_roster_reads_the_same_however_it_was_saved(read, content):
    assert read(content) == NAMES


GRADEBOOK = """Student,ID,SIS Login ID,Section,Quiz 1 (501)
,,,,Manual Posting
    Points Possible,,,,10.00
Ana Núñez,11,ana,A,7
Bo Li,12,bo,A,
"""


@pytest.mark.parametrize(
    ("content", "column", "names", "lines"),
    [
        (GRADEBOOK, None, NAMES, [2, 3]),
        (GRADEBOOK, "SIS Login ID", ["ana", "bo"], [2, 3]),
        ("name,email,mark\nAna Núñez,a@x.org,1\nBo Li,b@x.org,2\nSumma,,3\n", None, NAMES, [4]),
        ("id,name,mark\n1,Ana Núñez,1\n2,Bo Li,2\nTotal,,3\n", None, NAMES, [4]),
        ("name,mark\nAna Núñez,1\nBo Li,\nTotal,1\n,0.5\n", None, NAMES, [4, 5]),
        ("```csv\nAna Núñez\nBo Li\n```\n", None, NAMES, [1, 4]),
        ("| Name | Id |\n|---|---|\n| Ana Núñez | 1 |\n| Bo Li | 2 |\n", None, NAMES, [2]),
        ("Name,Quiz\nDate,2031-05-01\nPoints,10\nAna Núñez,1\nBo Li,2\n", None, NAMES, [2, 3]),
        ("Name,ID,Quiz\nDate,,2031-05-01\nPoints,,10\nAna Núñez,1,1\nBo Li,2,\n", None, NAMES, [2, 3]),
        ("Last,First,ID\nDate,Kimiko,1\nLi,Bo,2\nTotal,,\n", None, ["Kimiko Date", "Bo Li"], [4]),
        ("team,email\nAverage,a@x.org\nTotal,t@x.org\nAverage,\n", None, ["Average", "Total"], [4]),
        (GRADEBOOK + '"Student, Test",13,9f3c,A,\n', "SIS Login ID", ["ana", "bo"], [2, 3, 6]),
        ("Total Recall\n#1 fans\n", None, ["Total Recall", "#1 fans"], []),
    ],
    ids=range(13),
)
def test_a_row_that_is_no_students_is_passed_over_and_listed(read, content, column, names, lines):
    assert read(content, column) == names
    assert [int(text.split()[3]) for text in read.said] == lines


def test_a_name_that_could_head_a_column_hides_none_above_it(read):
    assert read("Rocket\nFirst\nZebra\n") == ["Rocket", "First", "Zebra"]


def test_a_column_is_picked_by_its_header_or_its_number(read):
    assert read('Name,Login\n"Li, Bo",bli\n') == ["Li, Bo"]
    assert read('Name,Login\n"Li, Bo",bli\n', " login") == ["bli"]
    assert read("Name\nLi, Bo\n") == ["Li, Bo"]
    assert read("1,Ana Núñez\n2,Bo Li\n", "2") == NAMES


@pytest.mark.parametrize(
    ("content", "column", "words"),
    [
        ("\n\n", None, "holds no names"),
        ("name\n", None, "a header and no names"),
        ("1,Ana\n2,Bo\n", None, "Give --column"),
        ("name,id\nAna,1\n,2\n", None, "line 3 .* has no name"),
        ("name,id\nAna,1\n", "nmae", "did you mean name"),
        ('name\n"Ana\nBo\nCy\n', None, "never closed"),
        (b"PK\x03\x04rest", None, "is a workbook"),
        (b"name\nAna\0Lee\n", None, "not plain text"),
        (b"x" * (6 << 20), None, "larger than 5 MiB"),
    ],
    ids=range(9),
)
def test_a_roster_that_cannot_be_read_is_refused_with_the_cause(read, content, column, words):
    with pytest.raises(UsageError, match=words):
        read(content, column)
