import io
import socket
import subprocess
import sys
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from arena import ArenaError, UsageError
from arena.hosting.finding.folders import location_at
from arena.hosting.finding.reader import BotReader
from arena.league.checks import unpacked, upload_origin
from arena.league.client import MAX_UPLOAD, packed, submit
from arena.records.settings import make_settings
from tests.support import bot_source


def names_in(path):
    return sorted(zipfile.ZipFile(io.BytesIO(packed(path)[1])).namelist())


def test_a_folder_goes_without_its_clutter_and_a_script_with_what_it_imports(desk):
    for name in (
        "helper.py",
        "other.py",
        ".env",
        "data/book.txt",
        ".git/HEAD",
        "env/pyvenv.cfg",
        "__pycache__/a.pyc",
    ):
        desk.write(f"mine/{name}", "")
    script = desk.write("mine/main.py", "import helper\nopen('.env')\n")
    assert names_in(script.parent) == [".env", "data/book.txt", "helper.py", "main.py", "other.py"]
    assert names_in(script) == ["helper.py", "main.py"]
    assert packed(script.with_name("other.py")) == ("other.py", b"")


@pytest.mark.parametrize("name", ["better.py", "my bot é.py"])
def test_the_script_that_was_named_plays_and_has_the_version_that_it_has_at_home(desk, name):
    desk.write("home/bot.py", bot_source())
    script = desk.write(f"home/{name}", bot_source(top="import bot"))
    sent, content = packed(script)
    origin = upload_origin("ana", sent)
    arrived = unpacked(
        "ana", origin, desk.write(f"upload/{Path(origin).name}", content), make_settings(desk.db, None)
    )
    with BotReader() as reader:
        at_home = reader.take(location_at(script)).snapshot
    assert (arrived.snapshot.script, arrived.snapshot.version) == (name, at_home.version)


def test_an_upload_goes_in_pieces_and_a_proxys_refusal_is_not_the_leagues(desk, monkeypatch):
    """http.client gives each piece one timeout in all."""

    class Proxy(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["content-length"]))
            self.send_error(413)

    sizes, sendall = [], socket.socket.sendall
    monkeypatch.setattr(
        socket.socket, "sendall", lambda to, data: sizes.append(len(data)) or sendall(to, data)
    )
    with HTTPServer(("127.0.0.1", 0), Proxy) as proxy:
        threading.Thread(target=proxy.handle_request, daemon=True).start()
        with pytest.raises(ArenaError, match=r"a proxy .* at 2\.0 MiB"):
            submit(desk.write("bot.zip", bytes(2 << 20)), f"http://127.0.0.1:{proxy.server_port}", "t", print)
    assert max(sizes) <= 16 << 10 and sum(sizes) > 2 << 20


def test_bad_usage_is_refused_before_anything_is_sent(desk):
    large = desk.write("large.zip", bytes(MAX_UPLOAD + 1))
    for path, to, token, words in [
        (large, "league", "t", "--to takes"),
        (large, "file:///x", "t", "--to takes"),
        (large, "http://127.0.0.1:1", " ", "ARENA_TOKEN"),
        (large, "http://127.0.0.1:1", "t", "20 MiB at most"),
        (desk.path / "missing.py", "http://127.0.0.1:1", "t", "there is nothing at"),
    ]:
        with pytest.raises(UsageError, match=words):
            submit(path, to, token, pytest.fail)


def test_submit_loads_nothing_that_windows_lacks_and_no_server(desk):
    absent = ["fcntl", "resource", "pwd", "grp", "termios", "trio", "starlette", "sqlite_utils", "numpy"]
    code = f"import sys; sys.modules.update(dict.fromkeys({absent})); from arena.cli import main; main()"
    command = [
        sys.executable,
        "-c",
        code,
        "submit",
        "missing.py",
        "--to",
        "http://127.0.0.1:1",
        "--token",
        "t",
    ]
    run = subprocess.run(command, cwd=desk.path, capture_output=True, text=True)
    assert (run.returncode, run.stderr[:26]) == (2, "Error: there is nothing at")
