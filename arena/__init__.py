"""Pit game bots against each other. The names below are public: docs/python-api.md describes them."""

__version__ = "0.1.0"

# Every bot that uses the kit imports this file, so a name is loaded only when it is asked for.
_HOMES = {
    "ArenaError": "arena.core.errors",
    "UsageError": "arena.core.errors",
    "Match": "arena.core.records",
    "Limits": "arena.hosting.limits",
    "Comparison": "arena.tournament.duels",
    "compare": "arena.tournament.duels",
    "Leaderboard": "arena.tournament.leaderboard",
    "Rating": "arena.tournament.leaderboard",
    "read_matches": "arena.tournament.reading",
    "read_ratings": "arena.tournament.reading",
    "extend_tournament": "arena.tournament.resuming",
    "resume_tournament": "arena.tournament.resuming",
    "run_tournament": "arena.tournament.runs",
    "Progress": "arena.tournament.scheduler",
    "TournamentResult": "arena.tournament.sitting",
}

__all__ = [
    "ArenaError",
    "Comparison",
    "Leaderboard",
    "Limits",
    "Match",
    "Progress",
    "Rating",
    "TournamentResult",
    "UsageError",
    "compare",
    "extend_tournament",
    "read_matches",
    "read_ratings",
    "resume_tournament",
    "run_tournament",
]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from arena.core.errors import ArenaError, UsageError
    from arena.core.records import Match
    from arena.hosting.limits import Limits
    from arena.tournament.duels import Comparison, compare
    from arena.tournament.leaderboard import Leaderboard, Rating
    from arena.tournament.reading import read_matches, read_ratings
    from arena.tournament.resuming import extend_tournament, resume_tournament
    from arena.tournament.runs import run_tournament
    from arena.tournament.scheduler import Progress
    from arena.tournament.sitting import TournamentResult
else:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'arena' has no attribute {name!r}")
        from importlib import import_module

        return getattr(import_module(_HOMES[name]), name)
