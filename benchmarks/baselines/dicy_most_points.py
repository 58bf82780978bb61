"""Dicy Cards: takes the most points on offer and never rerolls.

It freezes its weakest card and thaws its strongest. Choosing those blindly would make it far easier to beat.
"""

from typing import Any

from arena.sdk import Request, run

# By the points that a card scores on an average roll.
WEAKEST_FIRST = (
    "sixes", "no-six", "low-three", "two-pairs", "odds", "any-two",
    "straight", "alike", "unlike-sum", "unlike", "pair", "forty",
)  # fmt: skip


def choose(request: Request) -> Any:
    if request.decision == "turn":
        scores = [action for action in request.legal if action["do"] == "score"]
        return max(scores, key=lambda action: action["points"], default={"do": "skip"})
    pick = min if request.decision == "freeze" else max
    return pick(request.legal, key=lambda action: WEAKEST_FIRST.index(action["card"]))


if __name__ == "__main__":
    run(choose, games=["dicy-cards"])
