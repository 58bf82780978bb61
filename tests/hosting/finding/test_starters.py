"""`arena new` writes whole projects, also where there is no Unix. The class export's test plays them."""

import subprocess
import sys

NOT_ON_WINDOWS = ("fcntl", "termios", "resource", "pwd", "grp", "pty", "tty")
NEW = f"""
import sys
sys.modules.update(dict.fromkeys({NOT_ON_WINDOWS}))
from arena.cli import app
for language in ("python", "java", "go", "rust"):
    app(["new", "my-" + language, "--language", language], standalone_mode=False)
"""


def test_new_needs_nothing_that_windows_lacks(tmp_path):
    subprocess.run([sys.executable, "-c", NEW], cwd=tmp_path, check=True, capture_output=True)
    written = {str(path.relative_to(tmp_path / "bots")) for path in tmp_path.rglob("*") if path.is_file()}
    assert written == {
        *("my-python.py", "my-java/Bot.java", "my-java/Json.java", "my-go/go.mod", "my-go/main.go"),
        *("my-rust/Cargo.toml", "my-rust/src/main.rs", "my-rust/src/json.rs"),
    }
