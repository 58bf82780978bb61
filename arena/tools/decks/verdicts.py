"""What a card's figures come to, in a word and a reason.

A card is flagged only if a whole interval lies beyond a limit, after widening for the number of figures that
were tested. So a deck whose cards are all within the limits gets a flag less than one time in 20.
"""

from collections.abc import Mapping
from functools import partial

from arena.games.dice_girls import CardData
from arena.tools.decks.figures import Row, widened

# A hand leaves its worst card out, so a card can cost its holder less than it can gain.
WEAK, STRONG = 0.45, 0.60
STRONG_IN_TEAMS = 0.75  # Any deck with teamwork has cards that its best teams would miss.
GOOD_IN_TEAMS = 0.45
SELDOM_PLAYED, HARDLY_PLAYED = 0.5, 0.2  # An average card is played from five hands in six.

POOR_ALONE = "It is poor alone, but"
_HOLDER = {"basic": "is dealt it in basic", "draft": "drafts it"}


def verdict(card: CardData, figures: Mapping[str, Row], cards: int) -> tuple[str, str]:
    """`figures` is by variant, and `cards` is the size of the deck."""
    bounds = partial(widened, tests=cards * len(figures))
    dealt = {variant: figures[variant] for variant in _HOLDER}
    teams = figures.get("three-set")
    # In a draft, the best card of a pack goes with its worst. So a poor card may score well there, and a good
    # one badly, and only basic can tell which.
    basic = dealt["basic"]
    low, high = bounds(basic)
    strong = [_holder(v, row) for v, row in dealt.items() if bounds(row)[0] > STRONG and low > 0.5]
    if teams and bounds(teams)[0] > STRONG_IN_TEAMS:
        strong.append(_in_teams(card, teams))
    if strong:
        return "strong", " ".join(strong)

    if any(step["effect"] != "roll" for step in card["ability"]):
        never = not any(row["acts"] for row in figures.values())
        if never and sum([row["matches"] * (row.get("played", 1) or 0) for row in figures.values()]) >= 200:
            return "dead", "Its ability never did anything, in any variant."

    played = max(bounds(row, name="played")[1] for row in dealt.values())
    poor = [_holder("basic", basic)] if high < WEAK else []
    if played < SELDOM_PLAYED:
        poor.append(f"It is played from {basic['played']:.0%} of the hands that hold it in basic.")
    if not poor:
        scores = ", ".join(
            f"{row['score']:.0%} in {v}" for v, row in figures.items() if row["score"] is not None
        )
        return "fair", f"Nothing shows it to be beyond the limits: it scores {scores or 'in no match'}."
    if teams and (teams["in_best"] or bounds(teams)[1] >= GOOD_IN_TEAMS):
        is_good = teams["in_best"] or teams["score"] >= GOOD_IN_TEAMS
        how = "good in a team" if is_good else "not clearly so in a team"
        return "fair", " ".join([f"{POOR_ALONE} {how}.", *poor, _in_teams(card, teams)])
    reason = " ".join([*poor, _in_teams(card, teams)] if teams else poor)
    return "dead" if played < HARDLY_PLAYED else "weak", reason


def _holder(variant: str, row: Row) -> str:
    return f"Whoever {_HOLDER[variant]} scores {row['score']:.0%}."


def _in_teams(card: CardData, row: Row) -> str:
    mates = ", ".join(name for name in row["team"] if name != card["name"])
    return f"In three-set, with {mates}, it scores {row['score']:.0%} against the best line-up without it."
