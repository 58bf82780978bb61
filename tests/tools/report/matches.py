"""Matches of random play, with faults where a test wants them."""

from functools import cache
from itertools import count
from random import Random

from arena.core.identity import Deal, digest
from arena.core.referee import Referee
from arena.games.registry import make_table, open_game
from arena.records.matches import Entrant, Fault, Match, match_id

BOTS = ("ana", "ben", "cy", "dee")


def played(game, variant=None, players=2, *, faults=None, seed="1", names=BOTS):
    """`faults` gives, by seat, the decision at which it crashes."""
    table, faults, rng = make_table(game, variant, players), faults or {}, Random(seed)
    referee = Referee(open_game(table), Deal(seed, game, 0))
    while referee.waiting:
        referee.answer(
            {
                seat: None if faults.get(seat) == referee.asked[seat] + 1 else rng.randrange(len(legal))
                for seat, (_, legal) in referee.waiting.items()
            }
        )
    entrants = [Entrant(name, digest(name)[:12]) for name in names[:players]]
    ranks, scores, _ = referee.outcome()
    place = (match_id(table, seed, 0, entrants, "match"), table, "match", None, seed, 0, "", 0)
    crashes = [Fault(seat, "crash", "exited", faults[seat]) for seat in sorted(referee.offenders)]
    return Match(*place, entrants, ranks, scores, referee.asked, [[0, 0]] * players, referee.choices, crashes)


@cache
def forfeit_won_by_the_stand_in(game, variant):
    """At a table of four, where the stand-in for seat 1 ends with the most points."""
    for seed in count():
        match = played(game, variant, 4, faults={1: 2}, seed=str(seed))
        if match.scores[1] > max(match.scores[0], *match.scores[2:]) and match.ranks.count(0) == 1:
            return match
