"""One tournament of a class's honest mistakes."""

import json

import pytest

from tests.support import Desk, bot_source, flat
from tests.tools.shell_bots import shell_bot

SPLIT_REPLY = """
reply = json.dumps({"id": message["id"], "choice": choice}).encode()
os.write(1, b"\\r\\n\\xef\\xbb\\xbf" + reply[:5])
time.sleep(0.002)
os.write(1, reply[5:] + b"\\r\\n\\r\\n")
continue
"""
HARMLESS = {
    "chatty": {"act": "sys.stderr.write('x' * 1_000_000 + ' my last words\\n')"},
    "windows": {"act": SPLIT_REPLY},
    "quitter": {"end": "sys.exit(0)"},
    "gloater": {"end": "print('good game')"},
    "sore-loser": {"end": "raise KeyError('rank')"},
    "no-stderr": {"top": "os.close(2)"},
}
AT_SECOND_MOVE = {
    "thinker": ("print('thinking...')", "malformed", ["`thinking...`", "stderr"]),
    "exit3": ("print('giving up', file=sys.stderr); sys.exit(3)", "crash", ["code 3", "giving up"]),
    "raiser": ("[][1]", "crash", ["code 1", "IndexError"]),
    "segfault": ("os.kill(os.getpid(), 11)", "crash", ["SIGSEGV"]),
    "dict": ("print({'id': 2, 'choice': 0})", "malformed", ["json.dumps"]),
    "text": ("choice = str(choice)", "malformed", ["integer"]),
    "action": ("choice = message['legal'][0]", "malformed", ["index into `legal`"]),
    "off-by-one": ("choice = len(message['legal'])", "illegal", ["chose 3", "0 to 2"]),
    "old-id": ("message['id'] = 1", "malformed", ["its own id"]),
    "no-file": ("open('nowhere.' + 'txt')", "crash", ["make the bot a folder"]),
}


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    with Desk(tmp_path_factory.mktemp("beginners")) as desk:
        shell_bot(desk, "steady")
        for name, code in HARMLESS.items():
            desk.bot(name, **code)
        for name, (code, _, _) in AT_SECOND_MOVE.items():
            desk.bot(name, act=f"if message['id'] == 2: {code}")
        desk.write("bots/importer.py", "import json\nimport no_such_package\n")
        desk.write("bots/typo.py", "def choose(:\n")
        desk.write("bots/empty.py", "")
        desk.write("bots/greeter.py", "print('Welcome to my bot!')\n" + bot_source())
        desk.shown = desk.play("--gauntlet", "steady", "--log-size", "8K", rounds=2).stdout
        yield desk


@pytest.mark.parametrize("name", ["steady", *HARMLESS])
def test_harmless_habits_cost_nothing(room, name):
    assert room.standings()[name].matches >= 4
    assert room.faults(name) == []


@pytest.mark.parametrize("name", AT_SECOND_MOVE)
def test_a_mistake_is_a_loss_with_a_helpful_message_and_a_new_process(room, name):
    _, kind, hints = AT_SECOND_MOVE[name]
    faults = room.faults(name)
    assert [(fault.kind, fault.request_id) for fault in faults] == [(kind, 2)] * 4
    assert [hint for hint in hints if hint not in faults[0].message] == []
    assert room.standings()[name].losses == 4


def test_a_faults_record_is_whole(room):
    fault = room.faults("thinker")[0]
    assert json.loads(fault.request)["id"] == 2
    assert fault.reply == "thinking..."
    assert 0 <= fault.seconds < 60
    assert f'File "{room.path}/bots/raiser.py", line' in room.faults("raiser")[0].stderr
    assert "launcher" not in room.faults("raiser")[0].stderr


def test_the_log_is_capped_and_keeps_the_end(room):
    log = room.run("logs", "chatty").stdout
    assert 8000 < len(log) <= 8192
    assert log.endswith("my last words\n")


@pytest.mark.parametrize(
    ("name", "hint"),
    [
        ("importer", 'python = ".venv"'),
        ("typo", "SyntaxError"),
        ("empty", "keeps reading lines"),
        ("greeter", "`Welcome to my bot!`"),
    ],
)
def test_a_bot_that_does_not_start_is_listed_and_never_rated(room, name, hint):
    row = room.standings()[name]
    assert (row.status, row.mu, row.matches) == ("failed", None, 0)
    assert hint in row.reason
    assert f"{name} was left out" in room.shown


def test_the_closing_summary_groups_faults_and_says_how_to_look_at_one(room):
    assert "import no_such_package" in room.shown
    assert "exit3: 4 crash" in room.shown
    command = room.shown.partition("To look at one: arena ")[2].splitlines()[0]
    told = flat(room.run(*command.split()).stdout)
    assert "faulted at its decision 2" in told
    assert "Request: {" in told


def test_a_named_bot_that_does_not_start_is_bad_usage(desk):
    desk.write("importer.py", "import no_such_package\n")
    stderr = desk.play("--bot", "importer.py", "--bot", "random", code=2).stderr
    assert f'File "{desk.path}/importer.py", line 1' in stderr
    assert "ModuleNotFoundError" in stderr
    assert not (desk.path / "results").exists()
