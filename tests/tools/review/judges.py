"""A judge whose opinions a test can foresee: the first action is worth 0.9, and each later one 0.1 less."""

import json

from tests.support import bot_source

_REPLY = """
reply = {{"id": message["id"], "choice": 0, "noise": {noise}}}
reply["values"] = [max(0.9 - index / 10, 0) for index in range(len(message["legal"]))]
{act}
print(json.dumps(reply))
continue
"""
_DIARY = """
class Diary:
    def __iter__(self):
        for line in sys.__stdin__:
            with open({path!r}, "a") as file:
                file.write(json.dumps([os.getpid(), line]) + "\\n")
            yield line
sys.stdin = Diary()
"""


def write_judge(folder, *, noise=0, act="", hello='ready["judge"] = True', end=""):
    top = _DIARY.format(path=str(folder / "diary"))
    path = folder / "umpire.py"
    path.write_text(bot_source(top=top, hello=hello, act=_REPLY.format(noise=noise, act=act), end=end))
    return path


def heard(folder):
    """What each of the judge's processes has read since the last call."""
    diary, lines = folder / "diary", {}
    for pid, line in map(json.loads, diary.read_text().splitlines() if diary.exists() else ()):
        lines.setdefault(pid, []).append(line)
    diary.unlink(missing_ok=True)
    return list(lines.values())
