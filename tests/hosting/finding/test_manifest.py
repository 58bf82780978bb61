import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.core import UsageError
from arena.hosting.finding.manifest import MAX_BYTES, Manifest, parse_manifest

CLEAN = '# By Ana María\nbuild = "cc -o bot bot.c"\ncommand = "./bot --depth 3"\ndefault = false\n'
MEANT = Manifest(("./bot", "--depth", "3"), ("cc", "-o", "bot", "bot.c"), default=False)
LOOSE = {
    "clean": CLEAN.encode(),
    "windows": b"\xef\xbb\xbf" + CLEAN.replace("\n", "\r\n").encode(),
    "powershell": CLEAN.replace("\n", "\r\n").encode("utf-16"),
    "capitals": CLEAN.replace("build", "Build").replace("command", "COMMAND").encode(),
    "notepad": CLEAN.encode("cp1252"),
    "hard-spaces-in-values": CLEAN.replace(" -", "\u00a0-").encode(),
    "stray-spaces": CLEAN.replace("\n", "  \n\t").replace(' "', ' " ').encode(),
    "section": f"[bot]\n{CLEAN}".encode(),
    "own-keys": f'author = "Ana"\n{CLEAN}'.encode(),
    "list": CLEAN.replace('"./bot --depth 3"', '["./bot", "--depth", 3]').encode(),
}


@pytest.mark.parametrize("form", LOOSE)
def test_a_manifest_as_people_save_it_reads_like_a_clean_one(form):
    assert parse_manifest(LOOSE[form]) == MEANT


def test_shell_syntax_gets_a_shell():
    assert parse_manifest(b'build = "cd src && make"').build == ("sh", "-c", "cd src && make")


@pytest.mark.parametrize(
    ("content", "told"),
    [
        (b'comand = "./bot"', "did you mean `command`"),
        (b'run = "./bot"', "did you mean `command`"),
        (b'command = "a"\nCommand = "b"', "twice"),
        (rb'command = "python src\bot.py"', "write / instead"),
        (rb'python = ".venv\Scripts"', "with / in paths"),
        (b'command = "node \'bot.js"', "never closed"),
        (b"command = { program = 1 }", "text or a list"),
        (b'default = "perhaps"', "true or false"),
        (b"format = 2", "upgrade arena"),
        (b"command = ./bot", r"not valid TOML.*line 1"),
        (b'command: "./bot"', r"not valid TOML.*line 1"),
        ("\ncommand = \u201c./bot\u201d".encode(), "line 2.*straight quotes"),
        (b"command = " + b"[" * 5000, "not valid TOML"),
        (b"#" * (MAX_BYTES + 1), "larger than 64 KiB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_mistake_is_named(content, told):
    with pytest.raises(UsageError, match=told):
        parse_manifest(content)


pieces = st.sampled_from(
    [b"command", b"build", b"python", b" = ", b":", b'"', b"'", b"[", b"]", b"\n", b"\\u0000"]
)


@given(st.lists(pieces | st.binary(max_size=3), max_size=12).map(b"".join))
def test_any_bytes_give_words_that_can_be_run_or_a_clear_error(content):
    try:
        manifest = parse_manifest(content)
    except UsageError as error:
        assert "bot.toml" in str(error)
    else:
        assert "\0" not in "".join([*manifest.command, *manifest.build, manifest.python])
