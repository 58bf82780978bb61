"""Builds rounds of results for the tests."""

from itertools import combinations

from arena.core import ranks_of
from arena.ratings.tally import RatedMatch, Tally
from arena.records.matches import Entrant

A, B, C, D, E = (Entrant(name, "v1") for name in "abcde")


def result(entrants, ranks, offenders=()):
    seats = len(entrants)
    return RatedMatch(str(sorted(entrants)), entrants, ranks, offenders, [2] * seats, [[3000, 2000]] * seats)


def rotations(lineup, judge):
    """`judge` gives the scores by seat for the entrants by seat."""
    seatings = [(*lineup[turn:], *lineup[:turn]) for turn in range(len(lineup))]
    return [result(seated, ranks_of(judge(seated))) for seated in seatings]


def play(tally, lineups, judge, rounds, seed="seed"):
    for round_ in rounds:
        tally.add_round(seed, round_, [match for lineup in lineups for match in rotations(lineup, judge)])
    return tally


def round_robin(entrants, judge, rounds, players=2):
    return play(Tally(players), list(combinations(entrants, players)), judge, range(rounds))


def by_skill(skills, rng):
    return lambda seated: [rng.gauss(skills[entrant], 1) for entrant in seated]


def alphabetical(seated):
    return [-ord(entrant.name[0]) for entrant in seated]


def first_seat_wins(seated):
    return [-seat for seat in range(len(seated))]


def all_draw(seated):
    return [0] * len(seated)


def standings(tally, shown=None):
    return {row.entrant: row for row in tally.summary(shown).standings}
