"""Why a bot was left out, in words that are not its own. The reasons are those of a real run."""

from arena.store.database import open_store
from arena.store.tournaments import find_tournament
from arena.tools.report.absences import cause_of_failure


def test_each_kind_of_failure_has_its_cause(desk):
    desk.bot("ana")
    desk.bot("ben", salt=1)
    desk.bot("other-game", hello='ready["games"] = ["fika"]')
    desk.bot("talks", top='print("private")')
    desk.bot("typo", top="private(")
    desk.write("bots/unbuilt/bot.toml", 'build = "false"\ncommand = "./bot"')
    desk.write("bots/no-runtime/bot.toml", 'command = "private-runtime bot"')
    desk.write("bots/garbled/bot.toml", "private = [")
    desk.play()
    with open_store(desk.db) as store:
        failed = [entry for entry in find_tournament(store, 1).entries if entry.status == "failed"]
    assert {entry.entrant.name: cause_of_failure(entry) for entry in failed} == {
        "other-game": "it does not play this game",
        "talks": "its first line was not `ready`",
        "typo": "it crashed as it started (SyntaxError)",
        "unbuilt": "its build failed",
        "no-runtime": "a program that it needs is missing",
        "garbled": "no usable bot was found in it",
    }
