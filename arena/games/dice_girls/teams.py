"""Ready-made teams for three-set, worked out from whatever deck is in play."""

from collections.abc import Sequence

from arena.games.dice_girls.cards import ATTRIBUTES, HAND_SIZE, TEAMS
from arena.games.dice_girls.estimates import card_worths
from arena.games.dice_girls.stage import Stage


def strongest_first(empty: Stage, company: Sequence[int] = ()) -> list[int]:
    worths = card_worths(empty, company)
    return sorted(range(len(worths)), key=lambda card: -worths[card])


def spread_evenly(ranking: Sequence[int]) -> list[int]:
    """The 18 cards that do most alone, dealt round so that the teams are about even."""
    best = ranking[: TEAMS * HAND_SIZE]
    return [card for team in range(TEAMS) for card in best[team::TEAMS]]


def by_attribute(empty: Stage, ranking: Sequence[int]) -> list[int]:
    """For each attribute, the six that do most in its company. Other cards fill any gap."""
    teams = []
    for attribute in ATTRIBUTES:
        members = [card.id for card in empty.deck if card.attribute == attribute]
        teams.append([card for card in strongest_first(empty, members) if card in members][:HAND_SIZE])
    spare = (card for card in ranking if not any(card in team for team in teams))
    for team in teams:
        while len(team) < HAND_SIZE:
            team.append(next(spare))
    return [card for team in teams for card in team]
