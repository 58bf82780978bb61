"""How often `arena dice-girls balance` flags a card in a deck whose 39 cards differ only in name.

python -m benchmarks.teams.equal [--runs N] [--matches N]
"""

import argparse
import sys
import tempfile
from pathlib import Path

from arena.tools.decks.balance import measure_balance

CARD = '[[card]]\nname = "Card {}"\nattribute = "Cute"\nicon = 2\nability = [{{ effect = "add" }}]\n'


def main() -> None:
    parser = argparse.ArgumentParser(description="Count the balance command's false flags.")
    parser.add_argument("--runs", type=int, default=20)
    parser.add_argument("--matches", type=int, default=300, help="few, since noise is largest there")
    arguments = parser.parse_args()
    flagged, covered = 0, list[bool]()
    with tempfile.TemporaryDirectory() as folder:
        deck = Path(folder, "equal.toml")
        deck.write_text("format = 1\n" + "".join(map(CARD.format, range(39))), encoding="utf-8")
        for seed in range(arguments.runs):
            found = measure_balance(str(deck), matches=arguments.matches, seed=seed, jobs=1)
            flagged += any(row["verdict"] != "fair" for row in found.cards)
            intervals = [row[variant]["interval"] for row in found.cards for variant in found.seats]
            covered += [low <= 0.5 <= high for low, high in intervals]
    print(f"{flagged} of {arguments.runs} runs flagged a card.")
    print(f"{sum(covered) / len(covered):.1%} of {len(covered):,} intervals hold the true 50%.")
    sys.exit(flagged > arguments.runs / 20)


if __name__ == "__main__":
    main()
