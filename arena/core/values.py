"""The plain JSON values that games and bots exchange.

They are never changed once handed over, so a game may build an action once and offer it for ever.
"""

from collections.abc import Mapping
from typing import Any, TypeAlias

Seat: TypeAlias = int
Action: TypeAlias = Mapping[str, Any]
Event: TypeAlias = Mapping[str, Any]
View: TypeAlias = Mapping[str, Any]
