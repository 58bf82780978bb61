"""docs/research.md, from an empty folder."""

import json

from tests.manual.guide import Guide


def test_a_run_repeats_and_a_policy_becomes_a_rated_bot(desk):
    guide = Guide(desk, "docs/research.md", {"--rounds 200": "--rounds 2", "rounds=50": "rounds=2"})
    guide.follow("cmp")
    assert len((desk.path / "second.jsonl").read_text().splitlines()) == 12
    assert "does not repeat" not in guide.follow("arena check").stdout
    assert "12 matches replayed as stored" in guide.follow("arena verify").stdout
    assert json.loads(guide.follow("arena compare").stdout)["verdict"] == "better"
    studied = guide.follow("python study.py")
    assert (studied.stdout.split()[0], studied.stdout.split()[-1], studied.stderr) == ("greedy", "better", "")
    assert guide.follow("python one_seat.py").stdout.split() in (["1.0", "0"], ["0.0", "0"], ["-1.0", "1"])
    assert guide.follow("python every_seat.py").stdout.split()[::2] == ["player_0", "player_1", "player_2"]
    assert "12 new matches" in guide.follow("arena tournament").stdout
    assert (desk.standings()["net"].matches, desk.standings()["net"].faults) == (12, 0)
    examples = int(guide.follow().stdout.split()[0])
    assert examples == len((desk.path / "decisions.jsonl").read_text().splitlines()) > 100
