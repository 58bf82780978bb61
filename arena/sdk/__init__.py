"""The kit for Python bots. The names below are public: docs/writing-a-bot.md describes them."""

from arena.sdk.loop import run
from arena.sdk.request import Request

__all__ = ["Request", "run"]
