"""What each decision of a match cost, in the eyes of a judge."""

from arena.tools.review.records import (
    BotReview,
    JudgedDecision,
    MatchReview,
    MistakeGroup,
    Review,
    SeatAccount,
)
from arena.tools.review.run import review, review_matches

__all__ = [
    "BotReview",
    "JudgedDecision",
    "MatchReview",
    "MistakeGroup",
    "Review",
    "SeatAccount",
    "review",
    "review_matches",
]
