"""The search, through the real engine, with a formula in place of the bot."""

from functools import cache
from random import Random

import pytest
import trio
from hypothesis import given, settings
from hypothesis import strategies as st

from arena import UsageError
from arena.engine.scheduling.engine import Engine
from arena.engine.workers.batch import Receipt
from arena.records.experiment import Experiment
from arena.records.matches import Entrant, Fault, Match
from arena.records.params import Param, TextParam, with_values
from arena.tools.tune.choice import chosen_params
from arena.tools.tune.search import Search, share_out
from tests.engine.scheduling.fakes import TABLE, FakeExecutor, FakeSink, on_mock_clock

MINE = Entrant("mine", "v")
PARAMS = {
    "a": Param(0.2, 0, 1),
    "b": Param(8, 0, 10),
    "c": Param(0.9, -1, 1),
    "depth": Param(2, 1, 9, integer=True),
    "idle": Param(0.5, 0, 1),
}
BEST = {"a": 0.65, "b": 3.5, "c": 0.1, "depth": 6}


def loss(values):
    values = {name: param.default for name, param in PARAMS.items()} | values
    return 0.4 * sum(
        ((values[name] - best) / (PARAMS[name].high - PARAMS[name].low)) ** 2 for name, best in BEST.items()
    )


@cache
def luck(round_):
    return Random(round_).uniform(-0.5, 0.5)


class Formula(FakeExecutor):
    """A seat's luck, less its loss, decides."""

    def __init__(self, jobs, faults=lambda values: False, loss=loss, pace=0.01):
        super().__init__(jobs)
        self.faults, self.loss, self.pace = faults, loss, pace

    async def play(self, batch, deliver):
        seating = batch.seating
        entrants = [seating.members[index] for index in seating.order(0)]
        faults = [Fault(seat, "crash", "") for seat, each in enumerate(entrants) if self.faults(each.params)]
        first, second = (self.loss(each.params) for each in entrants)
        named, matches = repr(entrants), []
        for round_ in batch.rounds[: 20 * self.jobs]:
            first_wins = faults[0].seat == 1 if faults else luck(round_) - first + second > 0
            place = (batch.seed, round_, seating.lineup, seating.rotation, entrants)
            ranks = [0, 1] if first_wins else [1, 0]
            matches.append(
                Match(f"{named} {round_}", TABLE, batch.kind, None, *place, ranks, [], [], [], [], faults[:1])
            )
        self.delivered += matches
        deliver(matches)
        await trio.sleep(self.pace * (1 + seating.rotation))
        return Receipt()


def search(rounds=2000, against=(), params=PARAMS):
    plan = Experiment("1", "tune", TABLE, rounds, 0.02, [MINE], params, against=list(against))
    return Search(plan, lambda values: Entrant(with_values("mine", values), "v"))


@pytest.mark.parametrize("against", [[], [Entrant(name, "v") for name in "xyz"]], ids=["itself", "field"])
@on_mock_clock
async def test_it_removes_nine_tenths_of_the_loss_and_names_the_idle_parameter(against):
    await Engine(found := search(against=against), Formula(2), sink := FakeSink()).run()
    assert loss(found.values) < 0.1 * loss({})
    assert [name for name, probe in found.probes.items() if probe.changed_nothing] == ["idle"]
    assert {match.round for match in sink.matches.values()} == set(range(2000))
    met = {entrant for match in sink.matches.values() for entrant in match.entrants}
    assert {entrant for entrant in met if not entrant.params} == set(against)


@on_mock_clock
async def test_a_parameter_that_gained_and_then_levelled_off_is_not_called_idle():
    def threshold(values):
        return 0.3 * (values["a"] < 0.25)

    await Engine(found := search(), Formula(2, loss=threshold), sink := FakeSink()).run()
    assert 0.25 <= found.values["a"] < 0.5  # So the further end plays just like it.
    assert [name for name, probe in found.probes.items() if not probe.changed_nothing] == ["a"]
    assert sum(duel.matches for duel in found.duels) == len(sink.matches) == 4000


@pytest.mark.parametrize("rounds", [200, 2000])
@pytest.mark.parametrize(
    "losses",
    [(0.25, 0.12, 0), (0.25, 0, 0.4), (0.25, 0.25, 0)],
    ids=["rising", "peaked", "a jump at the end"],
)
@on_mock_clock
async def test_it_never_ends_on_a_value_that_its_own_duels_showed_to_be_worse(losses, rounds):
    def levelled(values):
        return losses[int(values["level"]) - 1] if values["careful"] else 0.45

    params = {"careful": Param(0, 0, 1, integer=True), "level": Param(1, 1, 3, integer=True)}
    await Engine(found := search(rounds, params=params), Formula(2, loss=levelled), FakeSink()).run()
    beaten = [duel.sides[duel.difference > 0].params for duel in found.duels if duel.is_clear]
    assert found.values not in beaten
    assert rounds < 2000 or levelled(found.values) == 0


@on_mock_clock
async def test_of_two_parameters_that_each_suffice_only_one_goes_back_to_its_start():
    def either(values):
        return 0.3 * (max(values.values()) < 0.3)

    params = dict.fromkeys("ab", Param(0.25, 0, 1))
    await Engine(found := search(params=params), Formula(2, loss=either), FakeSink()).run()
    assert either(found.values) == 0


@on_mock_clock
async def test_jobs_and_stops_change_nothing():
    def cliff(values):
        return values["b"] > 9

    await Engine(whole := search(400), Formula(1, cliff), unbroken := FakeSink()).run()
    with trio.move_on_after(0.2):
        await Engine(search(400), Formula(5, cliff), sink := FakeSink()).run()
    assert 0 < len(sink.matches) < len(unbroken.matches)
    await Engine(resumed := search(400), executor := Formula(3, cliff), sink).run()
    assert (resumed.history, sink.matches) == (whole.history, unbroken.matches)
    assert min(match.round for match in executor.delivered) > 0


@on_mock_clock
async def test_values_that_fault_count_as_bad_and_end_their_step():
    await Engine(found := search(), Formula(2, lambda values: values["a"] > 0.5), FakeSink()).run()
    faulty = [each for duel in found.duels for each in duel.faulty()]
    assert 0.2 < found.values["a"] <= 0.5
    assert faulty
    assert all(each.entrant.params["a"] > 0.5 and each.faults == 4 for each in faulty)


@on_mock_clock
async def test_it_gives_up_on_a_bot_that_always_faults():
    await Engine(found := search(), Formula(2, lambda values: True), FakeSink()).run()
    assert (found.always_faults, len(found.duels)) == (True, 8)


@pytest.mark.parametrize("against", [[], [Entrant("x", "v")]], ids=["itself", "field"])
@on_mock_clock
async def test_it_foretells_its_time_from_early_on(against):
    def note(progress):
        if progress.seconds_left and progress.done > progress.total / 10:
            ends.append(trio.current_time() + progress.seconds_left)

    ends = []
    await Engine(search(200, against, {"a": PARAMS["a"]}), Formula(1, pace=0.1), FakeSink(), note).run()
    assert ends[0] == pytest.approx(trio.current_time(), rel=0.25)


@settings(max_examples=50)
@given(st.integers(1, 10**9), st.integers(1, 200))
def test_the_budget_is_spent_exactly(budget, params):
    steps, probe = share_out(budget, params)
    assert sum(steps) + probe * params == budget
    assert min(steps) > 0


def test_text_is_left_alone():
    declared = PARAMS | {"model": TextParam("small", ())}
    assert chosen_params(declared, Entrant("mine:model=large", "v"), None) == PARAMS
    with pytest.raises(UsageError, match="model is text"):
        chosen_params(declared, MINE, {"model": None})


def test_a_range_narrows_the_search_and_a_value_is_its_start():
    chosen = chosen_params(PARAMS, Entrant("mine:a=0.4,b=1", "v"), {"b": (2, 4), "a": None})
    assert chosen == {"a": Param(0.4, 0, 1), "b": Param(2, 2, 4)}
    for wanted, cause in (
        ({"a": (0, 2)}, "from 0 to 1"),
        ({"a": (1, 0)}, "low to high"),
        ({"z": None}, "no parameter 'z'"),
    ):
        with pytest.raises(UsageError, match=cause):
            chosen_params(PARAMS, MINE, wanted)
