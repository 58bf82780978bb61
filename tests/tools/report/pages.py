"""Reading a written report, with a browser and without."""

import base64
import json
import re
import zlib

SEED = "a-seed-that-must-stay-secret"
MARKUP = "</script><img src=x onerror=alert(1)>'\"{{7*7}}"
NAMES = ["ada", MARKUP, "bidi\u202e\x1b[31m"]
STUDENTS = [f"cs101_assignment3_submission_student_{number:02}" for number in range(1, 17)]


class Tab:
    """`trouble` gathers console messages, errors, and requests for anything but the file that is open."""

    def __init__(self, page):
        self.page, self.trouble, self._file = page, [], ""
        page.on("console", lambda message: self.trouble.append(message.text))
        page.on("pageerror", lambda error: self.trouble.append(error))
        page.on("request", lambda sent: sent.url.startswith(self._file) or self.trouble.append(sent.url))
        page.set_default_timeout(60_000)

    def open(self, path, address, viewport=None, color_scheme="light"):
        self.page.goto("about:blank")
        self.page.mouse.move(0, 0)
        self.page.set_viewport_size(viewport or {"width": 1280, "height": 720})
        self.page.emulate_media(color_scheme=color_scheme, reduced_motion="reduce")
        self._file = path.as_uri()
        self.page.goto(self._file + address)
        return self.page


def _block(path, name):
    return json.loads(re.search(f'id="{name}">(.*?)</script>', path.read_text())[1])


def unpacked(packed):
    return json.loads(zlib.decompress(base64.b64decode(packed)))


def replays_in(path, game=""):
    return [replay for replay in _block(path, "replay-data") if replay["game"].startswith(game)]


def charts_in(path):
    return {table: unpacked(packed) for table, packed in _block(path, "chart-data").items()}


def everything_in(path):
    """The file with all that is packed in it, as text."""
    packed = [charts_in(path), replays_in(path)]
    packed += (
        unpacked(each[part]) for each in replays_in(path) for part in ("frames", "review") if each[part]
    )
    return path.read_text() + json.dumps(packed, ensure_ascii=False)
