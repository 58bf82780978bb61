"""Pit game bots against each other. The names below are public: see docs/reference/python-api.md."""

__version__ = "0.1.0"

# Every bot that uses the kit imports this file, so a name is loaded only when it is asked for.
_HOMES = {
    "ArenaError": "arena.core.errors",
    "UsageError": "arena.core.errors",
    "Match": "arena.records.matches",
    "Limits": "arena.records.limits",
    "Review": "arena.tools.review",
    "review": "arena.tools.review",
    "Check": "arena.tools.check.run",
    "check_bots": "arena.tools.check.run",
    "clean": "arena.engine.entrants.cleaning",
    "Comparison": "arena.tools.compare.run",
    "compare": "arena.tools.compare.run",
    "Leaderboard": "arena.store.leaderboard",
    "Rating": "arena.store.leaderboard",
    "Tuning": "arena.tools.tune.run",
    "tune": "arena.tools.tune.run",
    "resume_experiment": "arena.tools.resume_experiment",
    "BotVersion": "arena.tools.versions.listing",
    "read_versions": "arena.tools.versions.listing",
    "Member": "arena.league.members",
    "add_members": "arena.league.members",
    "read_members": "arena.league.members",
    "Mark": "arena.tools.marks.scoring",
    "read_marks": "arena.tools.marks.scoring",
    "void_tournament": "arena.tools.tournament.void",
    "read_decisions": "arena.tools.results.decisions",
    "read_matches": "arena.tools.results.reading",
    "read_ratings": "arena.tools.results.reading",
    "extend_tournament": "arena.tools.tournament.extend",
    "resume_tournament": "arena.tools.tournament.resume",
    "run_tournament": "arena.tools.tournament.start",
    "Progress": "arena.engine.scheduling.source",
    "TournamentResult": "arena.tools.tournament.playing",
}

__all__ = [
    "ArenaError",
    "BotVersion",
    "Check",
    "Comparison",
    "Leaderboard",
    "Limits",
    "Mark",
    "Match",
    "Member",
    "Progress",
    "Rating",
    "Review",
    "TournamentResult",
    "Tuning",
    "UsageError",
    "add_members",
    "check_bots",
    "clean",
    "compare",
    "extend_tournament",
    "read_decisions",
    "read_marks",
    "read_matches",
    "read_members",
    "read_ratings",
    "read_versions",
    "resume_experiment",
    "resume_tournament",
    "review",
    "run_tournament",
    "tune",
    "void_tournament",
]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from arena.core.errors import ArenaError, UsageError
    from arena.engine.entrants.cleaning import clean
    from arena.engine.scheduling.source import Progress
    from arena.league.members import Member, add_members, read_members
    from arena.records.limits import Limits
    from arena.records.matches import Match
    from arena.store.leaderboard import Leaderboard, Rating
    from arena.tools.check.run import Check, check_bots
    from arena.tools.compare.run import Comparison, compare
    from arena.tools.marks.scoring import Mark, read_marks
    from arena.tools.results.decisions import read_decisions
    from arena.tools.results.reading import read_matches, read_ratings
    from arena.tools.resume_experiment import resume_experiment
    from arena.tools.review import Review, review
    from arena.tools.tournament.extend import extend_tournament
    from arena.tools.tournament.playing import TournamentResult
    from arena.tools.tournament.resume import resume_tournament
    from arena.tools.tournament.start import run_tournament
    from arena.tools.tournament.void import void_tournament
    from arena.tools.tune.run import Tuning, tune
    from arena.tools.versions.listing import BotVersion, read_versions
else:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'arena' has no attribute {name!r}")
        from importlib import import_module

        return getattr(import_module(_HOMES[name]), name)
