"""Sets played out quickly, and the search for teams. `expert` and `arena dice-girls balance` share them."""

from arena.games.dice_girls.planning.company import Company
from arena.games.dice_girls.planning.lineups import Lineup, Team
from arena.games.dice_girls.planning.luck import BLOCK, Luck, race
from arena.games.dice_girls.planning.planner import Plan, Planner, neighbours, rearranged, shaken
from arena.games.dice_girls.planning.search import USUAL_BUDGET, search_teams

__all__ = [
    "BLOCK",
    "USUAL_BUDGET",
    "Company",
    "Lineup",
    "Luck",
    "Plan",
    "Planner",
    "Team",
    "neighbours",
    "race",
    "rearranged",
    "search_teams",
    "shaken",
]
