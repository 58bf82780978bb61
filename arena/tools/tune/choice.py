"""Which parameters are tuned, over what ranges, and from where."""

from collections.abc import Mapping

from arena.core.errors import UsageError
from arena.records.matches import Entrant
from arena.records.params import Param, TextParam, check_values, number_text

Ranges = Mapping[str, tuple[float, float] | None]  # None: the range that the bot declares.


def chosen_params(
    every: Mapping[str, Param | TextParam], bot: Entrant, wanted: Ranges | None
) -> dict[str, Param]:
    """By default all that can vary. Each starts at the value that is set, as far as its range allows."""
    name = bot.plain.name
    declared = {key: param for key, param in every.items() if isinstance(param, Param)}
    for key in (key for key in wanted or () if key in every and key not in declared):
        raise UsageError(f"{key} is text, which tune leaves alone; to set it, tune {name}:{key}=VALUE")
    if not any(param.low < param.high for param in declared.values()):
        raise UsageError(
            f"{name} declares no parameter to tune in this game; with the kit, add a line such as "
            'RISK = param("risk", 0.5, 0, 1), and read RISK.value'
        )
    chosen = {}
    for key, ends in (
        wanted or {key: None for key, each in declared.items() if each.low < each.high}
    ).items():
        for end in ends or [declared[key].default if key in declared else 0]:
            check_values({key: end}, [declared], name)
        param = declared[key]
        low, high = ends or (param.low, param.high)
        if low >= high:
            raise UsageError(
                f"--param {key} needs a range from low to high, not {Param(low, low, high).span}; to hold it "
                f"still, tune {name}:{key}={number_text(low)} and name only the others with --param"
            )
        chosen[key] = Param(min(max(bot.params.get(key, param.default), low), high), low, high, param.integer)
    return dict(sorted(chosen.items()))
