"""Talking to a bot's process without the arena."""

import json
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]

HELLO = {
    "type": "hello",
    "protocol": 1,
    "game": "outbid",
    "variant": "standard",
    "options": {},
    "players": 2,
    "move_time": 0.01,
    "setup": {},
}
START = {"type": "start", "game": "outbid", "variant": "standard", "players": 2, "seat": 0, "seed": 5}
ACT = {
    "type": "act",
    "id": 1,
    "game": "outbid",
    "decision": "bid",
    "view": {"seat": 0, "hands": [[2, 9, 20], None], "played": [1, 3], "points": [0, 4], "prize": 6},
    "events": [],
    "legal": [{"card": 2}, {"card": 9}, {"card": 20}],
}


def lines_of(*messages):
    texts = [text if isinstance(text, str) else json.dumps(text, ensure_ascii=False) for text in messages]
    return "".join(f"{text}\n" for text in texts)


def converse(code, *messages, **environment):
    """Run a bot's source on these messages."""
    return subprocess.run(
        [sys.executable, "-c", code],
        input=lines_of(*messages),
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        cwd=ROOT,
        env={**os.environ, **environment},
        check=False,
    )
