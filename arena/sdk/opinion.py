"""A judge's reply. Only a bot that is asked to judge imports this."""

from __future__ import annotations

import json
from math import isfinite

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from arena.sdk.request import Request

_ROUNDING = 1e-6  # A sum of chances may pass 0 or 1 by this much.
_ADVICE = (
    "return a number from 0 to 1 for each of request.legal, a pair (values, noise), "
    'or a dictionary with "values" and any of "noise", "leads" and "advice"'
)


def opinion_line(request: Request, returned: Any, offered: int) -> str:
    """The reply for what a `judge` function returned, with the values in the arena's order."""
    fields = {"values": returned}
    if isinstance(returned, dict):
        fields = {name: value for name, value in returned.items() if value is not None}
    elif isinstance(returned, tuple | list) and len(returned) == 2 and _is_series(returned[0]):
        fields = {"values": returned[0], "noise": returned[1]}
    try:
        values = _numbers(fields["values"])
        leads = _numbers(fields["leads"]) if "leads" in fields else None
        noise = None if fields.get("noise") is None else float(fields["noise"])
    except (KeyError, TypeError, ValueError):
        raise _refusal(request, f"returned {returned!r:.200}") from None
    if unknown := fields.keys() - {"values", "noise", "leads", "advice"}:
        raise _refusal(request, f"returned the key {unknown.pop()!r}")
    if wrong := [value for value in values if not -_ROUNDING <= value <= 1 + _ROUNDING]:
        raise _refusal(request, f"gave the value {wrong[0]}")
    if wrong := [lead for lead in leads or () if not isfinite(lead)]:
        raise _refusal(request, f"gave the lead {wrong[0]}")
    if noise is not None and not (isfinite(noise) and noise >= 0):
        raise _refusal(request, f"gave the noise {noise}, which must be 0 or more,")

    def in_order(name: str, numbers: list[float]) -> list[float]:
        """The function may have sorted `request.legal`."""
        if len(numbers) != offered or len(request.legal) != offered:
            raise _refusal(request, f"gave {len(numbers)} {name} for {offered} legal actions")
        return [numbers[index] for index in sorted(range(offered), key=request.index_of)]

    values = [min(max(value, 0.0), 1.0) for value in in_order("values", values)]
    reply: dict[str, object] = {"id": request.id, "choice": values.index(max(values)), "values": values}
    if noise is not None:
        reply["noise"] = noise
    if leads is not None:
        reply["leads"] = in_order("leads", leads)
    if advice := fields.get("advice"):
        reply["advice"] = str(advice)
    return json.dumps(reply) + "\n"


def _numbers(given: Any) -> list[float]:
    if not _is_series(given):
        raise TypeError
    return [float(number) for number in given]


def _is_series(value: object) -> bool:
    return hasattr(value, "__iter__") and not isinstance(value, str | bytes | dict | set)


def _refusal(request: Request, what: str) -> SystemExit:
    return SystemExit(f"the judge {what} for the decision {request.decision!r}; {_ADVICE}")
