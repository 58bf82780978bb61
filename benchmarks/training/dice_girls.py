"""Search long for the built-in Dice Girls deck's line-ups, and store them for `expert`.

python -m benchmarks.training.dice_girls [--sets N]
"""

import argparse
import json

from arena.games.dice_girls import DiceGirls
from arena.games.dice_girls.planning import Planner, search_teams
from bots.expert.dice_girls.teams import LINEUPS_FILE


def main() -> None:
    parser = argparse.ArgumentParser(description="Store the built-in deck's line-ups for expert.")
    parser.add_argument("--sets", type=int, default=200_000, help="the work of the search")
    options, setup = DiceGirls.prepare("three-set", 2, {})
    lineups = search_teams(Planner(DiceGirls("three-set", 2, options, setup)), parser.parse_args().sets)
    found = [[[*plan, spare] for plan, spare in lineup] for lineup in lineups]
    LINEUPS_FILE.write_text(json.dumps({options["deck"]: found}) + "\n", encoding="utf-8")
    for lineup in found:
        print(*(", ".join(setup["deck"][card]["name"] for card in team) for team in lineup), "", sep="\n")


if __name__ == "__main__":
    main()
