"""Where a submission has several programs, each is started confined, and the one that answers plays."""

from functools import partial

from arena.engine.entrants.finder import Finder
from arena.engine.entrants.preparation import open_roster
from arena.engine.entrants.trial import why_no_answer
from arena.records.settings import make_settings
from arena.store.database import open_if_there
from tests.hosting.finding.handing_in import BOT, lay_out
from tests.support import needs


@needs("sandbox")
def test_only_a_bot_plays_and_a_stray_script_never_runs_with_the_users_rights(tmp_path):
    stray = f"open({str(tmp_path / 'touched')!r}, 'w').close()"
    files = {"ana/plot.py": stray, "ana/code/agent.py": BOT, "ben/v1/bot.py": BOT, "ben/final/agent.py": BOT}
    said = []
    trial = partial(why_no_answer, open_roster, make_settings(tmp_path / "arena.db", None, trust=[tmp_path]))
    with open_if_there(tmp_path / "arena.db") as store:
        ana, ben = Finder(store, said.append, trial=trial).in_folder(lay_out(tmp_path / "class", files))
    assert list(ana.snapshot.files) == ["agent.py"]
    assert "several programs (final/agent.py, v1/bot.py)" in ben.problem
    assert [line.partition(" exited")[0] for line in said] == [
        "ana plays code/agent.py, which answers `hello`, while plot.py"
    ]
    assert not (tmp_path / "touched").exists()


@needs("sandbox")
def test_a_command_tries_the_programs(desk):
    lay_out(desk.path / "class", {"ana/agent.py": BOT, "ana/plot.py": "print(1)", "ben.py": BOT})
    assert "ana plays agent.py" in desk.play("--bots", "class").stderr
