"""Data for the page's script, made small. `unpack` in scripts/page.js undoes it."""

import base64
import json
import zlib
from typing import Any


def pack(value: Any) -> str:
    text = json.dumps(value, separators=(",", ":"))
    return base64.b64encode(zlib.compress(text.encode(), 9)).decode()
