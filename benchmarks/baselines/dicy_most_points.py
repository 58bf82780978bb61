"""Dicy Cards: takes the most points on offer and never rerolls. It freezes or thaws the first card listed."""

from typing import Any

from arena.sdk import Request, run


def choose(request: Request) -> Any:
    if request.decision != "turn":
        return request.legal[0]
    scores = [action for action in request.legal if action["do"] == "score"]
    return max(scores, key=lambda action: action["points"], default={"do": "skip"})


if __name__ == "__main__":
    run(choose, games=["dicy-cards"])
