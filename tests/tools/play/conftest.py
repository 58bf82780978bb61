import pytest

from tests.support import Desk
from tests.tools.play.tables import LocalServer
from tests.tools.review.judges import write_judge

SECRET = "my-whole-hand"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Desk(tmp_path_factory.mktemp("play")) as desk:
        desk.write_game()
        desk.bot("plain")
        desk.bot("<b>bold", act="choice = 0")
        desk.bot(
            "graded", hello="ready['params'] = {'level': {'default': 2, 'min': 1, 'max': 3, 'integer': True}}"
        )
        desk.bot("crasher", act=f"if message['id'] == 2: raise ValueError({SECRET!r})")
        reply = f"{{'id': message['id'], 'choice': choice, 'note': {SECRET!r}}}"
        desk.bot("talker", act=f"print({SECRET!r}, file=sys.stderr); print(json.dumps({reply})); continue")
        served = LocalServer(desk, "--judge", write_judge(desk.path), "--trust", "umpire.py")
        yield served
        served.stop()
        assert desk.survivors() == []
