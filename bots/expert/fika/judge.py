"""FIKA: the worth of every legal action, as the chance to win the match.

Every action gets the fitted estimate. As many as the work allows are also searched in imagined worlds,
and move from the estimate toward what the search finds.
"""

import gc
import json
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from math import exp, hypot, sqrt
from pathlib import Path
from typing import Any, NamedTuple

from arena.games.fika import NUMBER, SUITS
from arena.games.fika.cards import TIPS_TO_WIN
from arena.sdk import Request

from ..chances import DECIDED, Opinion, chance_of, log_odds, mean, openness, variance
from .moves import Position, position_of, renaming, taken_from_hand, without
from .search import OutOfWorkError, blended, turns_left
from .strategy import GAME, MOST_WORLDS, Thought, moved_to, search_depth, suit_merits
from .value import Estimator

CALIBRATION_FILE = Path(__file__).with_name("calibration.json")

WORK = 7_000  # Positions valued in one decision, at the usual effort.
EXACT_WORK = 30_000  # The same where the search reaches the end of the round, and so settles the matter.
LATE = 2.5  # Times the work for the play before a round's last turn, whose search reaches the score.
SHORTLIST = 12
ESTIMATE_WEIGHT = 0.5  # The estimate counts as this many searched worlds.
TEMPERATURE = 0.05  # The rival picks a card that is this much worse e times less often.
SUIT_MERIT = 0.001  # The estimate cannot tell the suits apart, so this only puts them in order.


class Reading(NamedTuple):
    """What the search says, before calibration. The values are chances to win the round."""

    stage: str  # The kind of decision, and how near the end of the round it is.
    values: list[float]
    sampling: float  # The standard error of a difference, from the worlds that were drawn.
    surprise: float | None = None  # How far the search moved a difference from the estimate's.


def make_judge(hello: Mapping[str, Any], effort: float = 1.0) -> Callable[[Request], Opinion]:
    estimator = Estimator.stored()
    calibration = json.loads(CALIBRATION_FILE.read_text(encoding="utf-8"))

    def opinion(request: Request) -> Opinion:
        gc.freeze()  # A full collection walks every cache.
        return calibrated(read(request, estimator, effort), calibration, request.view["tips"], request.seat)

    return opinion


def calibrated(reading: Reading, calibration: Mapping[str, Any], tips: Sequence[int], seat: int) -> Opinion:
    fitted = calibration.get(reading.stage)  # The last play needs none.
    values = [rescaled(value, fitted) for value in reading.values] if fitted else reading.values
    ours, theirs = tips[seat], tips[1 - seat]
    lost, won = match_chance(ours, theirs + 1), match_chance(ours + 1, theirs)
    error = fitted["error"] * sqrt(max(map(openness, values))) if fitted else 0.0
    behind, ahead = final_lead(ours, theirs + 1), final_lead(ours + 1, theirs)
    chances = [lost + (won - lost) * value for value in values]
    return Opinion(
        chances,
        (won - lost) * hypot(reading.sampling, error),
        [behind + (ahead - behind) * value for value in values] if openness(max(chances)) < DECIDED else None,
    )


def rescaled(value: float, fitted: Mapping[str, float]) -> float:
    return chance_of(fitted["slope"] * log_odds(value) + fitted["shift"])


def match_chance(ours: int, theirs: int) -> float:
    """From the tips before a deal, if each round is an even chance."""
    if TIPS_TO_WIN in (ours, theirs):
        return float(ours > theirs)
    return (match_chance(ours + 1, theirs) + match_chance(ours, theirs + 1)) / 2


def final_lead(ours: int, theirs: int) -> float:
    """In tips, on the same terms."""
    if TIPS_TO_WIN in (ours, theirs):
        return ours - theirs
    return (final_lead(ours + 1, theirs) + final_lead(ours, theirs + 1)) / 2


def read(request: Request, estimator: Estimator, effort: float = 1.0) -> Reading:
    if request.decision == "rank_suit":
        return _read_suits(request, estimator)
    thought = Thought(request, estimator, WORK * effort, int(MOST_WORLDS * max(effort, 1)))
    return _read_cards(thought) if request.decision == "play" else _read_plays(thought, effort)


def _spectators(request: Request) -> list[Any]:
    return [GAME.imagine(request.decision, request.view, request.rng).view(None) for _ in range(MOST_WORLDS)]


def _read_suits(request: Request, estimator: Estimator) -> Reading:
    names, merits = renaming(list(SUITS)), suit_merits(request)
    value = mean(
        [estimator.round_value(position_of(view, request.seat, names)) for view in _spectators(request)]
    )
    return Reading("suit", [value * (1 + SUIT_MERIT * (merit - max(merits))) for merit in merits], 0.0)


def _read_cards(thought: Thought) -> Reading:
    hand, search = [thought.names[action["card"]] for action in thought.request.legal], thought.search
    if thought.alone:
        return Reading("last play", [thought.value_of_card(card, thought.worlds[0]) for card in hand], 0.0)

    def estimated(world: Position, ours: str, theirs: str) -> float:
        us, them, supply, hidden = world
        chosen = taken_from_hand(us, ours), taken_from_hand(them, theirs), supply, hidden
        return search.estimate(chosen, ours, theirs)

    def searched(world: Position, ours: str, theirs: str) -> float:
        return search.duel(world, ours, theirs, search_depth(world))

    def by_card(world: Position, value: Callable[[Position, str, str], float]) -> list[float]:
        return against_a_mixture([[value(world, ours, theirs) for theirs in world[1][1]] for ours in hand])

    last = turns_left(thought.worlds[0]) == 1
    estimates = [by_card(world, estimated) for world in thought.worlds]
    priors = list(map(mean, zip(*estimates, strict=True)))
    surprises: list[dict[int, float]] = []
    search.limit = thought.budget * EXACT_WORK / WORK  # A world counts only if it is finished.
    with suppress(OutOfWorkError):
        for world, expected in zip(thought.worlds, estimates, strict=True):
            found = by_card(world, searched)
            surprises.append({card: found[card] - expected[card] for card in range(len(hand))})
            if search.work * (1 + 1 / len(surprises)) > thought.budget:
                break
    reading = _combined("last card" if last else "card", priors, surprises)
    # On the last turn the rival can hold only a few hands, and those that were searched leave no doubt.
    unsearched = 1 - len(surprises) / (len(thought.worlds) + 1) if last else 1
    return reading._replace(sampling=reading.sampling * sqrt(unsearched))


def against_a_mixture(rows: Sequence[Sequence[float]]) -> list[float]:
    """Each row's value against a rival who cannot see our choice, and leans toward its safer columns."""
    threats = [blended(column, max(column)) for column in zip(*rows, strict=True)]
    odds = [exp((min(threats) - threat) / TEMPERATURE) for threat in threats]
    return [sum([value * odd for value, odd in zip(row, odds, strict=True)]) / sum(odds) for row in rows]


def _read_plays(thought: Thought, effort: float) -> Reading:
    by_action = thought.ends()
    options = list(dict.fromkeys(option for ends in by_action for option in ends))
    number = {option: index for index, option in enumerate(options)}
    priors = list(map(thought.impression, options))
    runners = sorted(range(len(options)), key=lambda index: -priors[index])
    left = 0 if thought.alone else turns_left(options[0])
    if left:
        thought.budget *= LATE if left == 1 else 1
        if thought.request.decision == "place":  # No slot is to be judged by the estimate alone.
            favourites = {max([number[end] for end in ends], key=priors.__getitem__) for ends in by_action}
            runners.sort(key=lambda index: index not in favourites)
        surprises = _surprises(thought, options, priors, runners[: int(SHORTLIST * max(effort, 1) ** 0.5)])
        reading = _combined("play" if left > 1 else "late play", priors, surprises)
    else:
        reading = _played_out(thought, options, priors, runners)
    best = [max(ends, key=lambda end: reading.values[number[end]]) for ends in by_action]
    values = [reading.values[number[end]] for end in best]
    return reading._replace(values=_with_peeks(thought, best, values) if left else values)


def _surprises(
    thought: Thought, options: Sequence[Position], priors: Sequence[float], runners: list[int]
) -> list[dict[int, float]]:
    """By world, how far the search of each option lands from its estimate. The weakest drop out."""
    surprises: list[dict[int, float]] = []
    thought.search.limit = thought.search.work + thought.budget
    totals = dict.fromkeys(runners, 0.0)
    with suppress(OutOfWorkError):
        for world in thought.worlds:
            surprises.append({})
            for index in runners:
                found = thought.value_after_play(moved_to(options[index], world))
                surprises[-1][index] = found - priors[index]
                totals[index] += found
            runners = sorted(runners, key=lambda index: -totals[index])[: max(4, len(runners) * 2 // 3)]
    return [found for found in surprises if found]


def _played_out(
    thought: Thought, options: Sequence[Position], priors: Sequence[float], runners: list[int]
) -> Reading:
    """Where the round is about to end, every option is searched to its result, as far as the work goes."""
    waiting, gaps = thought.waiting, options[0][1][0].count(None)
    hand_matters = not thought.alone and (gaps > bool(waiting) or bool(waiting and NUMBER[waiting] == 4))
    worlds, search = thought.worlds if hand_matters else thought.worlds[:1], thought.search
    results: list[list[float]] = [[] for _ in options]
    search.limit = thought.budget * EXACT_WORK / WORK
    with suppress(OutOfWorkError):
        for world in worlds:
            for index in runners:
                results[index].append(thought.value_after_play(moved_to(options[index], world)))
            if search.work > thought.budget:
                break

    values, doubts = [], []
    for found, prior in zip(results, priors, strict=True):
        weight = 0.0 if len(found) == len(worlds) else ESTIMATE_WEIGHT
        values.append((sum(found) + weight * prior) / (len(found) + weight))
        doubts.append(values[-1] * (1 - values[-1]) / (len(found) + 1))
    return Reading("last play", values, sqrt(2 * mean(doubts)))


def _combined(stage: str, priors: Sequence[float], surprises: Sequence[Mapping[int, float]]) -> Reading:
    """The estimates, corrected by the search.

    What surprises all the options of a world alike is that world's doing, and moves the unsearched too.
    """
    levels = [mean(list(found.values())) for found in surprises]
    level = sum(levels) / (len(levels) + ESTIMATE_WEIGHT)
    by_option = [
        [found[index] - shared for found, shared in zip(surprises, levels, strict=True) if index in found]
        for index in range(len(priors))
    ]
    values = [
        min(max(prior + level + sum(own) / (len(own) + ESTIMATE_WEIGHT), 0.0), 1.0)
        for prior, own in zip(priors, by_option, strict=True)
    ]
    searched = [mean(own) for own in by_option if own]
    doubts = [variance(own) / (len(own) + ESTIMATE_WEIGHT) for own in by_option if len(own) > 1]
    surprise = sqrt(2 * variance(searched)) if len(searched) > 1 else None
    return Reading(stage, values, sqrt(2 * mean(doubts)) if doubts else 0.0, surprise)


def _with_peeks(thought: Thought, ends: Sequence[Position], worths: Sequence[float]) -> list[float]:
    """Adds what a 3 can expect to gain from the card that it finds."""
    request, view = thought.request, thought.view
    if request.decision == "place" and view["revealed"][request.seat].endswith("3"):
        groups = [[0, 1]] * len(ends)
    elif request.decision == "effect" and request.legal[-1]["do"] == "peek":
        groups = [[action["group"]] if action["do"] == "peek" else [] for action in request.legal]
    else:
        return list(worths)
    spectators = _spectators(request)

    def gain(end: Position, group: int, spectator: Any) -> float:
        (cafe, hand, cups), *rest = moved_to(end, position_of(spectator, request.seat, thought.names))
        found = thought.names[spectator["groups"][group]["card"]]
        hands = [hand, *((*without(hand, card), found) for card in hand)]
        positions: list[Any] = [((cafe, held, cups), *rest) for held in hands]
        values = [thought.search.estimate(position, None, thought.waiting) for position in positions]
        return (max(values) - values[0]) / (1 - values[0])

    gains = [
        max([mean([gain(end, group, spectator) for spectator in spectators]) for group in offered], default=0)
        for end, offered in zip(ends, groups, strict=True)
    ]
    return [worth + (1 - worth) * share for worth, share in zip(worths, gains, strict=True)]
