"""TrueSkill updates. No other module imports the library."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt

with warnings.catch_warnings():
    # A docstring of the library has a bad escape, which each Python version reports in its own way.
    warnings.simplefilter("ignore", SyntaxWarning)
    warnings.simplefilter("ignore", DeprecationWarning)
    import trueskill

# A version of a bot never changes, so its skill does not drift: tau is 0.
_ENVIRONMENT = trueskill.TrueSkill(tau=0.0, draw_probability=0.1)
_DRAW_MARGIN: float = trueskill.calc_draw_margin(_ENVIRONMENT.draw_probability, 2, _ENVIRONMENT)
_DUEL_NOISE: float = 2 * _ENVIRONMENT.beta**2

# The library's arithmetic fails at a gap of about 230, so a wider gap than this is rated as this one.
WIDEST_GAP = 100.0


@dataclass(slots=True)
class Skill:
    mu: float = _ENVIRONMENT.mu
    sigma: float = _ENVIRONMENT.sigma


def rate(skills: Sequence[Skill], ranks: Sequence[int]) -> None:
    """Update the skills of one match's seats in place."""
    if len(skills) > 2:
        _rate_many(skills, ranks)
    elif ranks[0] <= ranks[1]:
        _rate_duel(skills[0], skills[1], ranks[0] == ranks[1])
    else:
        _rate_duel(skills[1], skills[0], False)


def _rate_duel(winner: Skill, loser: Skill, drawn: bool) -> None:
    """The closed form of the library's factor graph for two players, which is far cheaper."""
    spread = sqrt(_DUEL_NOISE + winner.sigma * winner.sigma + loser.sigma * loser.sigma)
    gap = winner.mu - loser.mu
    if abs(gap) > WIDEST_GAP:
        gap = WIDEST_GAP if gap > 0 else -WIDEST_GAP
    lead, margin = gap / spread, _DRAW_MARGIN / spread
    if drawn:
        v, w = _ENVIRONMENT.v_draw(lead, margin), _ENVIRONMENT.w_draw(lead, margin)
    else:
        v = _ENVIRONMENT.v_win(lead, margin)
        w = v * (v + lead - margin)  # As `w_win`, which would work out v again.
    winner_part, loser_part = winner.sigma / spread, loser.sigma / spread
    winner.mu += winner.sigma * winner_part * v
    loser.mu -= loser.sigma * loser_part * v
    winner.sigma *= sqrt(1 - winner_part * winner_part * w)
    loser.sigma *= sqrt(1 - loser_part * loser_part * w)


def _rate_many(skills: Sequence[Skill], ranks: Sequence[int]) -> None:
    middle = (min(skill.mu for skill in skills) + max(skill.mu for skill in skills)) / 2
    starts = [min(max(skill.mu, middle - WIDEST_GAP / 2), middle + WIDEST_GAP / 2) for skill in skills]
    teams = [(trueskill.Rating(start, skill.sigma),) for start, skill in zip(starts, skills, strict=True)]
    for skill, start, (rated,) in zip(skills, starts, _ENVIRONMENT.rate(teams, ranks), strict=True):
        skill.mu += rated.mu - start
        skill.sigma = rated.sigma
