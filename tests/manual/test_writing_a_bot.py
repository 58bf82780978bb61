"""docs/writing-a-bot.md, from an empty folder."""

import re

from tests.manual.guide import Guide, blocks
from tests.support import flat

PAGE = "docs/writing-a-bot.md"


def test_a_review_leads_to_a_change_that_is_proved_better(desk):
    sizes = {"--rounds 50 --seed 1 --bot": "--rounds 1 --seed 1 --bot", "--rounds 50": "--rounds 3"}
    guide = Guide(desk, PAGE, sizes)
    guide.typed = "p request.view\nc\n"
    checked = guide.follow("arena check").stdout
    assert ("1 bot passed" in checked, "does not repeat" in checked) == (True, False)
    guide.follow("arena tournament")
    assert list(desk.standings())[-1] == "random"

    guide.values["ID"] = guide.follow("arena matches").stdout.splitlines()[1].split()[0]
    review = guide.follow("arena review").stdout
    assert re.search(r"played: .*\n(.*\n)? +best:   ", review)
    guide.values["ID:SEAT:N"] = re.search(r"arena replay (\S+)", review)[1]
    assert "(Pdb) {'seat': " in guide.follow("arena debug").stderr
    habits = guide.follow("arena review").stdout
    assert re.search(r"mistakes\nmine +turn .*\nmine +freeze ", habits)
    assert len(re.findall(r"played: Score(?:.*\n){1,2} +best: +Reroll", habits)) >= 3

    assert "The first decision that differs" in guide.follow("arena debug").stdout
    [shown] = [text for _, text in blocks(PAGE) if text.startswith("better:")]
    assert flat(shown) in flat(guide.follow("arena compare").stdout)
    ladder = guide.follow("arena tournament").stdout
    assert ("mine@second" in ladder, sorted(re.findall(r"level=(\d)", ladder))) == (True, ["1", "3", "5"])
    assert "bots/other" in guide.follow().stdout


def test_the_readme_starts_as_the_guide_does():
    [session] = [text for language, text in blocks("README.md") if language == "console"]
    commands, table = (text for _, text in blocks(PAGE)[:2])
    assert [line for line in session.replace("$ ", "").splitlines() if line not in commands + table] == []
