"""The reference of the environments: its example runs, and its layouts are the real ones."""

import json
import re
import shutil

import numpy as np
import pytest

import arena
from arena import rl
from arena.sdk import play_match
from tests.support import ROOT

PAGE = (ROOT / "docs/reference/environments.md").read_text(encoding="utf-8")
LAYOUTS = (ROOT / "docs/reference/encodings.md").read_text(encoding="utf-8")


def section(title):
    return LAYOUTS.split(f"## {title}\n")[1].split("\n## ")[0]


@pytest.mark.parametrize(
    ("title", "game", "table", "left_out"),
    [
        ("FIKA", "fika", {}, ""),
        ("Dicy Cards", "dicy-cards", {"players": 3}, ""),
        ("Dice Girls", "dice-girls", {}, "pack"),
        (
            "Dice Girls",
            "dice-girls",
            {"variant": "draft", "players": 3},
            "set picks teams used set_pips played",
        ),
    ],
)
def test_the_layouts_are_the_real_ones(title, game, table, left_out):
    listed = []
    for names, number, letters in re.findall(r"^\| (`.*?`) \| (\d*)(P?D?) \|", section(title), re.MULTILINE):
        size = int(number or 1) * table.get("players", 2) ** ("P" in letters) * 39 ** ("D" in letters)
        listed += [(name, size) for name in re.findall(r"\w+", names) if name not in left_out.split()]
    features = rl.env(game, **table).encoder.features
    assert listed == [(name, part.stop - part.start) for name, part in features.items()]


@pytest.mark.parametrize(("title", "game"), [("FIKA", "fika"), ("Dicy Cards", "dicy-cards")])
def test_the_ranges_of_actions_are_the_real_ones(title, game):
    numbers, kinds = rl.env(game).encoder, []
    for action in range(numbers.action_count):
        decision, fields = numbers.meaning(action)
        kinds.append((decision, fields.get("do"), *fields))
    starts = [action for action, kind in enumerate(kinds) if not action or kind != kinds[action - 1]]
    ranges = re.findall(r"^\| (\d+)\W?(\d*) \|", section(title), re.MULTILINE)
    listed = [(int(first), int(last or first) + 1) for first, last in ranges]
    assert listed == list(zip(starts, [*starts[1:], len(kinds)], strict=True))


def test_every_public_name_is_there():
    public = [name for name in (*rl.__all__, *dir(rl.env("fika").encoder)) if not name.startswith("_")]
    assert [name for name in public if not re.search(rf"`{name}[`(]", PAGE)] == []


@pytest.mark.filterwarnings("ignore:This process .* is multi-threaded", "ignore:an opponent forfeited")
def test_the_example_of_a_vector_runs(desk, monkeypatch, capsys):
    monkeypatch.chdir(desk.path)
    [code] = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
    exec(code, {"__name__": "__main__"})
    assert capsys.readouterr().out == "(2, 108) (2, 972)\n"


def test_the_example_bot_plays_its_network_and_only_at_its_table(desk):
    numbers, rng = rl.env("dicy-cards").encoder, np.random.default_rng(0)
    shapes = [(8, numbers.observation_size), (8,), (numbers.action_count, 8), (numbers.action_count,)]
    first, first_biases, last, last_biases = arrays = [rng.normal(size=shape) for shape in shapes]
    table = {"game": "dicy-cards", "variant": "A", "players": 2, "options": {}, "encoding": numbers.name}
    folder = desk.write("trained/table.json", json.dumps(table)).parent
    np.savez(folder / "weights.npz", *arrays)
    shutil.copy(ROOT / "examples/learning/bot.py", folder)

    def network(request):
        logits = last @ np.maximum(first @ numbers.observe(request) + first_biases, 0) + last_biases
        return numbers.choice(request, np.where(numbers.mask(request), logits, -np.inf).argmax())

    assert play_match("dicy-cards", [folder, network], move_time=60) == play_match(
        "dicy-cards", [network] * 2
    )
    with pytest.raises(arena.UsageError, match="trained with variant A, not B"):
        play_match("dicy-cards", [folder, network], variant="B")
