"""Unpacking stays inside its folder and its limits, and says what is wrong with an archive."""

import gzip
import struct
import tarfile
import zipfile
from contextlib import suppress
from itertools import count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena.core import UsageError
from arena.hosting.finding.archives import unpack
from arena.hosting.finding.copying import write_snapshot
from arena.hosting.finding.listing import MAX_BYTES, MAX_FILES
from arena.hosting.finding.reader import BotReader
from tests.hosting.finding.handing_in import BOT, Link, field_of, lay_out, tarred, zipped

PACKERS = pytest.mark.parametrize("pack", [zipped, tarred])


def unpacked(folder, content):
    lay_out(folder, {"work.zip": content})
    unpack(folder / "work.zip", folder / "deep" / "out")
    return folder / "deep" / "out"


def files_in(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if not path.is_dir())


def claiming(size, files):
    """A zip whose last file says that it has `size` bytes."""
    content = bytearray(zipped(files))
    struct.pack_into("<I", content, content.rindex(b"PK\1\2") + 24, size)
    return bytes(content)


def tar_header(size, kind=tarfile.REGTYPE):
    info = tarfile.TarInfo("weights")
    info.size, info.type = size, kind
    return gzip.compress(info.tobuf(tarfile.GNU_FORMAT) + bytes(2048))


def test_a_large_file_in_a_tarball_is_not_taken_for_a_long_header(tmp_path):
    assert (
        unpacked(tmp_path, tarred({"weights": "x" * 5_000_000}, "")) / "weights"
    ).stat().st_size == 5_000_000


@pytest.mark.parametrize("compression", ["", "gz", "bz2", "xz"])
def test_a_tarball_is_known_by_its_content(tmp_path, compression):
    assert (unpacked(tmp_path, tarred({"./a/b.py": "x"}, compression)) / "a/b.py").read_text() == "x"


@PACKERS
@pytest.mark.parametrize("name", ["../outside", "a/../../outside", "..\\outside"])
def test_a_path_that_leads_out_refuses_the_archive(tmp_path, pack, name):
    with pytest.raises(UsageError, match="leads out of it"):
        unpacked(tmp_path, pack({"bot.py": "", name: "x"}))
    assert files_in(tmp_path) == ["work.zip"]


@PACKERS
def test_a_path_from_the_root_and_backslashes_stay_inside(tmp_path, pack):
    out = unpacked(tmp_path, pack({f"{tmp_path}/planted": "x", "mine\\bot.py": ""}))
    assert files_in(out) == sorted([f"{str(tmp_path)[1:]}/planted", "mine/bot.py"])
    assert not (tmp_path / "planted").exists()


@PACKERS
def test_only_links_that_stay_inside_are_made_and_nothing_is_written_through_one(tmp_path, pack):
    links = {
        "up": Link(str(tmp_path)),
        "up/planted": "x",
        "secret": Link("../../work.zip"),
        "climb": Link("a/here/.."),  # Inside, until the next link exists.
        "a/here": Link(".."),
        "good": Link("a/data"),
        "a/data": "kept",
    }
    out = unpacked(tmp_path, pack(links))
    assert {path.name for path in out.rglob("*") if path.is_symlink()} == {"here", "good"}
    assert (out / "good").read_text() == "kept"
    assert not (tmp_path / "planted").exists()


@pytest.mark.parametrize(
    "make",
    [
        lambda: claiming(MAX_BYTES + 1, {"bot.py": BOT, "weights": "x"}),
        lambda: zipped({f"{number}": "" for number in range(MAX_FILES + 1)}, zipfile.ZIP_STORED),
        lambda: zipped({f"{number}/" + "d/" * 90 + "f": "" for number in range(300)}),
        lambda: tar_header(100 * MAX_BYTES),
        lambda: tar_header(100 * MAX_BYTES, tarfile.GNUTYPE_LONGNAME),
    ],
    ids=["bytes", "files", "folders", "tar", "tar name"],
)
def test_an_archive_past_the_limits_is_refused_before_anything_is_written(tmp_path, make):
    with pytest.raises(UsageError, match="more than 256 MiB or 20,000 files"):
        unpacked(tmp_path, make())
    assert not any((tmp_path / "deep/out").iterdir())


def test_a_file_that_is_larger_than_it_claims_is_not_written_out(tmp_path):
    with pytest.raises(UsageError, match="damaged"):
        unpacked(tmp_path, claiming(10, {"weights": bytes(1 << 20)}))
    assert (tmp_path / "deep/out/weights").stat().st_size <= 10


def test_a_packed_environment_is_not_unpacked_and_does_not_count(tmp_path):
    files = {"bot.py": BOT, "__MACOSX/._bot.py": "", "env/pyvenv.cfg": "", "env/lib/torch.so": "x"}
    assert files_in(unpacked(tmp_path, claiming(2 * MAX_BYTES, files))) == ["bot.py"]


def locked():
    content = bytearray(zipped({"bot.py": BOT}))
    content[content.rindex(b"PK\1\2") + 8] |= 1
    return bytes(content)


@pytest.mark.parametrize(
    ("content", "told"),
    [
        (b"", "is no zip or tarball"),
        (b"Rar!\x1a\x07", "pack it again as an ordinary zip"),
        (b"<html>Please log in", "is no zip or tarball"),
        (zipped({"bot.py": BOT})[:-30], "damaged or cut short"),
        (tarred({"bot.py": BOT})[:100], "damaged or cut short"),
        (locked(), "password"),
        (zipped({"bot.py": BOT}, zipfile.ZIP_BZIP2), "unusual kind of compression"),
        (zipped({"a": "", "a/b": ""}), "cannot be unpacked"),
        (zipped({"d/" * 200 + "bot.py": ""}), "more than 100 deep"),
    ],
    ids=count(),
)
def test_a_bad_archive_is_named_with_its_cause(tmp_path, content, told):
    with pytest.raises(UsageError, match=f"^work.zip .*{told}"):
        unpacked(tmp_path, content)


def test_names_in_utf_8_are_read_even_if_the_zip_does_not_say_so(tmp_path):
    content = zipped({"JosXX.py": ""}).replace(b"XX", "é".encode())
    assert files_in(unpacked(tmp_path, content)) == ["José.py"]


@pytest.mark.parametrize("pack", [zipped, lambda files: tarred(files, "")], ids=["zip", "tar"])
@settings(max_examples=40)
@given(edits=st.lists(st.tuples(st.integers(0, 1500), st.integers(0, 255)), max_size=4))
def test_a_damaged_archive_is_a_row_and_never_a_traceback(tmp_path_factory, pack, edits):
    content = bytearray(pack({"a/bot.py": BOT, "a/link": Link("bot.py"), "a/logs/": ""}))
    for place, byte in edits:
        with suppress(IndexError):
            content[place] = byte
    folder = lay_out(tmp_path_factory.mktemp("class"), {"ana.zip": bytes(content), "ben.py": BOT})
    ana = field_of(folder)["ana"]
    assert bool(ana.snapshot) != bool(ana.problem)


def test_one_students_fault_in_an_export_costs_only_that_student(tmp_path):
    files = {"hw/ana/bot.py": BOT, "hw/eve/../../x": "", "hw/ben/bot.py": BOT, "hw/ben/weights": "x"}
    field = field_of(lay_out(tmp_path, {"export.zip": claiming(MAX_BYTES + 1, files)}) / "export.zip")
    assert field["ana"].snapshot
    assert "more than 256 MiB" in field["ben"].problem
    assert "leads out" in field["eve"].problem
    with BotReader() as reader:
        assert reader.holds_a_field(tmp_path / "export.zip")


def test_a_packed_class_in_which_only_one_has_code_has_a_row_for_each(tmp_path):
    export = zipped({"hw/ana/bot.py": BOT, "hw/ben/essay.pdf": ""})
    assert set(field_of(lay_out(tmp_path, {"export.zip": export}) / "export.zip")) == {"ana", "ben"}


def test_a_tarball_that_ends_in_a_zip_is_read_as_a_tarball(tmp_path):
    assert files_in(unpacked(tmp_path, tarred({"book.zip": zipped({"e4": ""})}, ""))) == ["book.zip"]


@pytest.mark.parametrize("packed", [False, True])
def test_a_vendored_crate_is_kept_to_the_byte(tmp_path, packed):
    crate = {".cargo-checksum.json": b"{}", ".vscode/tasks.json": b"", "ci.sh": b"ls\r\n", "a.rs~": b""}
    files = {"Cargo.toml": "", ".vscode/mine.json": ""} | {f"vendor/x/{name}": crate[name] for name in crate}
    lay_out(tmp_path / "class", {"mine.zip": zipped(files)}) if packed else lay_out(
        tmp_path / "class/mine", files
    )
    write_snapshot(field_of(tmp_path / "class")["mine"].snapshot, tmp_path / "copy")
    assert {name: (tmp_path / "copy/vendor/x" / name).read_bytes() for name in crate} == crate
    assert not (tmp_path / "copy/.vscode").exists()


def test_a_link_in_an_export_reaches_no_rival(tmp_path):
    files = {"ana/bot.py": BOT, "eve/bot.py": Link("../ana/bot.py"), "mal/project": Link("../ana")}
    field = field_of(lay_out(tmp_path, {"export.zip": zipped(files)}) / "export.zip")
    assert [name for name, each in field.items() if each.snapshot] == ["ana"]
    assert "link" in field["eve"].problem


def test_archives_in_archives_end(tmp_path):
    content = zipped({"bot.py": BOT})
    for depth in range(2, 5):
        content = zipped({"inner.zip": content})
        lay_out(tmp_path / "class", {f"depth{depth}.zip": content})
    problems = {name: each.problem for name, each in field_of(tmp_path / "class").items()}
    assert (problems["depth2"], problems["depth3"]) == ("", "")
    assert "archives in archives" in problems["depth4"]
