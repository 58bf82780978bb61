"""Sets played out quickly, and the search for teams. `expert` and `arena dice-girls balance` share them."""

from arena.games.dice_girls.planning.company import Company
from arena.games.dice_girls.planning.luck import BLOCK, Luck, race
from arena.games.dice_girls.planning.planner import Plan, Planner, rearranged
from arena.games.dice_girls.planning.search import USUAL_BUDGET, Lineup, Team, search_teams

__all__ = [
    "BLOCK",
    "USUAL_BUDGET",
    "Company",
    "Lineup",
    "Luck",
    "Plan",
    "Planner",
    "Team",
    "race",
    "rearranged",
    "search_teams",
]
