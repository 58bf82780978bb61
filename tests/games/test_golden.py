"""One stored match for each variant, told in words.

`python -m tests.games.test_golden` writes the files again. It keeps the stored choices, and refuses
a change to play unless the game's rules version was raised, since users' stored matches must replay.
"""

import json
import re
import sys
import textwrap
from pathlib import Path
from random import Random

import pytest

from arena.core.identity import Deal, digest
from arena.core.narration import Narrator
from arena.core.referee import Referee
from arena.games.registry import game_class, make_table, open_game

FOLDER = Path(__file__).with_name("golden")
NAMES = ["North", "East", "South", "West"]
CASES = [
    (game, variant, sizes[number % len(sizes)])
    for game in ("fika", "dicy-cards", "dice-girls")
    for number, (variant, (_, sizes)) in enumerate(game_class(game).info.variants.items())
]


def path_of(game, variant, players):
    return FOLDER / f"{game}-{variant}-{players}.txt"


def playthrough(game, variant, players, choices=()):
    """The file's text. Past the end of `choices`, the seats choose at random."""
    table = make_table(game, variant, players)
    rules, steps, offers = open_game(table), [], []
    referee = Referee(rules, Deal("golden", game, 0), Narrator(rules, NAMES[:players], None, steps.append))
    stored, rng = iter(choices), Random(variant)
    while waiting := referee.waiting:
        offers.append([[seat, name, legal] for seat, (name, legal) in waiting.items()])
        counts = {seat: len(legal) for seat, (_, legal) in waiting.items()}
        referee.answer({seat: next(stored, rng.randrange(count)) % count for seat, count in counts.items()})
    ranks, scores, _ = referee.outcome()
    pins = [
        f"{game}, variant {variant}, {players} players, seed golden, round 0",
        f"rules version: {table.rules_version}",
        f"table: {table.id}",
        f"hash of the legal lists: {digest(offers)[:16]}",
        f"ranks: {list(ranks)}, scores: {list(scores)}",
        textwrap.fill(f"choices: {referee.choices}", 100, subsequent_indent="  "),
    ]
    return "\n".join([*pins, "", *(line for step in steps for line in step.lines), ""])


def pins_of(text):
    return text.partition("\n\n")[0]


def choices_of(text):
    return json.loads(pins_of(text).partition("choices:")[2])


def renewed(case, old):
    version = game_class(case[0]).info.rules_version
    if old is None or int(re.search(r"rules version: (\d+)", old)[1]) != version:
        return playthrough(*case)
    new = playthrough(*case, choices_of(old))
    if pins_of(new) != pins_of(old):
        raise SystemExit(
            f"{path_of(*case).name}: play has changed; raise the game's rules version, "
            "or delete the file if this version was never released"
        )
    return new


@pytest.mark.parametrize("case", CASES, ids=lambda case: path_of(*case).stem)
def test_a_stored_match_plays_and_reads_as_it_did(case):
    old = path_of(*case).read_text(encoding="utf-8")
    new = playthrough(*case, choices_of(old))
    assert pins_of(new) == pins_of(old), "play has changed, so stored matches would no longer replay"
    assert new == old, "the wording has changed; if that is meant, run python -m tests.games.test_golden"


def test_every_file_belongs_to_a_case():
    assert set(FOLDER.iterdir()) == {path_of(*case) for case in CASES}


def test_renewing_accepts_new_words_and_refuses_new_play():
    text = playthrough(*CASES[0])
    assert renewed(CASES[0], text + "Old words.\n") == text
    with pytest.raises(SystemExit, match="raise the game's rules version"):
        renewed(CASES[0], text.replace("legal lists: ", "legal lists: 0"))


def main():
    for case in CASES:
        path = path_of(*case)
        old = path.read_text(encoding="utf-8") if path.exists() else None
        if (new := renewed(case, old)) != old:
            path.write_text(new, encoding="utf-8")
            print(f"wrote {path.name}", file=sys.stderr)


if __name__ == "__main__":
    main()
