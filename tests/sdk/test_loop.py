import io
import json
import sys
from random import Random

import numpy
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import arena.sdk
from arena.sdk import Request, loop, param, params, run
from tests.sdk.conversation import ACT, HELLO, START, converse, lines_of


@pytest.fixture
def serve(monkeypatch, capsys):
    """Runs the loop here, and returns its replies and its log."""
    for name, empty in (("_declared", {}), ("_values", {}), ("_read", set())):  # As in a bot's own process.
        monkeypatch.setattr(params, name, empty)

    def serve(choose, *messages, **options):
        monkeypatch.setattr(sys, "stdin", io.StringIO(lines_of(*messages or (HELLO, START, ACT))))
        run(choose, **options)
        out, err = capsys.readouterr()
        return [json.loads(line) for line in out.splitlines()], err

    return serve


@pytest.mark.parametrize("answer", [2, {"card": 20}, numpy.int64(2)], ids=repr)
def test_a_bot_answers_with_an_action_or_an_index(serve, answer):
    assert serve(lambda request: answer) == ([{"type": "ready"}, {"id": 1, "choice": 2}], "")


@pytest.mark.parametrize("by_index", [False, True])
def test_a_bot_may_sort_its_legal_list(serve, by_index):
    def choose(request):
        request.legal.sort(key=lambda action: -action["card"])
        return 0 if by_index else request.legal[0]

    assert serve(choose)[0][1]["choice"] == 2


def test_parameters_are_declared_in_ready_and_set_by_hello(serve):
    risk, depth, read = param("risk", 0.5, 0, 1), param("depth", 2, 1, 6), []
    hello = {**HELLO, "params": {"risk": 1}}
    replies, _ = serve(lambda request: read.extend([risk.value, depth.value]) or 0, hello, START, ACT)
    assert repr(read) == "[1.0, 2]"
    assert replies[0]["params"] == {
        "risk": {"default": 0.5, "min": 0, "max": 1, "integer": False},
        "depth": {"default": 2, "min": 1, "max": 6, "integer": True},
    }


def test_a_value_that_was_read_before_it_was_set_stops_the_bot(serve):
    assert param("risk", 0.5, 0, 1).value == 0.5
    with pytest.raises(SystemExit, match="reads the value of risk as it starts"):
        serve(lambda request: 0, {**HELLO, "params": {"risk": 1}})


def test_print_goes_to_the_log_and_only_while_the_loop_runs(serve):
    before = sys.stdout
    replies, log = serve(lambda request: print("thinking") or 0)
    assert (len(replies), log, sys.stdout) == (2, "thinking\n", before)


def test_blank_lines_and_unknown_messages_and_fields_are_passed_over(serve):
    marked = "\ufeff" + json.dumps(HELLO) + "\r"
    replies, _ = serve(lambda request: 1, marked, "", " \r", {"type": "chat"}, {}, START, {**ACT, "new": 1})
    assert replies == [{"type": "ready"}, {"id": 1, "choice": 1}]


@pytest.mark.parametrize("line", ["hello", "[1]", '{"type":'])
def test_a_line_that_is_no_message_is_quoted(serve, line):
    with pytest.raises(SystemExit, match="one JSON object a line") as stop:
        serve(lambda request: 0, line)
    assert line in str(stop.value)


def test_each_match_seeds_the_generator_afresh(serve):
    draws = []
    serve(lambda request: draws.append(request.rng.random()) or 0, HELLO, START, ACT, ACT, START, ACT)
    expected = Random(5)
    assert draws == [first := expected.random(), expected.random(), first]


@pytest.mark.parametrize(("games", "prepared"), [(["fika"], []), (["outbid"], [HELLO]), ("outbid", [HELLO])])
def test_a_bot_lists_its_games_and_prepares_only_for_them(serve, games, prepared):
    heard = []
    replies, _ = serve(lambda request: 0, HELLO, games=games, prepare=heard.append)
    assert replies == [{"type": "ready", "games": ["outbid"] if prepared else ["fika"]}]
    assert heard == prepared


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        (None, "ends without `return`"),
        ({"card": 3}, "{'card': 3} for the decision 'bid', which is not legal now"),
        (True, "neither an action nor an index"),
        ("2", "neither an action nor an index"),
        (1.5, "neither an action nor an index"),
        ([{"card": 2}], "neither an action nor an index"),
        (numpy.array([1, 2]), "neither an action nor an index"),
    ],
    ids=repr,
)
def test_a_bad_answer_stops_the_bot_with_advice(serve, answer, expected):
    with pytest.raises(SystemExit) as stop:
        serve(lambda request: answer)
    assert expected in str(stop.value)
    assert "request.legal, or its index: {'card': 2}, {'card': 9}" in str(stop.value)


@pytest.mark.parametrize("index", [3, -1])
def test_a_bad_index_is_explained_and_left_to_the_arena(serve, index):
    replies, log = serve(lambda request: index)
    assert replies[1] == {"id": 1, "choice": index}
    assert "not an index from 0 to 2" in log


JUDGING = ({**HELLO, "judge": True}, START, ACT)


@pytest.mark.parametrize(
    ("returned", "noise"),
    [
        ([0.25, 1 + 1e-9, 0], {}),
        (numpy.array([0.25, 1, 0], dtype="float32"), {}),
        (([0.25, 1, 0], numpy.float64(0.5)), {"noise": 0.5}),
    ],
)
def test_a_judge_gives_values_and_perhaps_noise(serve, returned, noise):
    replies, _ = serve(None, *JUDGING, judge=lambda request: returned)
    assert replies == [
        {"type": "ready", "judge": True},
        {"id": 1, "choice": 1, "values": [0.25, 1, 0], **noise},
    ]


def test_two_values_are_not_taken_for_values_and_noise(serve):
    act = {**ACT, "legal": ACT["legal"][:2]}
    assert serve(None, *JUDGING[:2], act, judge=lambda request: (0.5, 0.25))[0][1]["values"] == [0.5, 0.25]


def test_a_judge_may_sort_its_legal_list(serve):
    def judge(request):
        request.legal.reverse()
        return [action["card"] / 100 for action in request.legal]

    assert serve(None, *JUDGING, judge=judge)[0][1]["values"] == [0.02, 0.09, 0.2]


def test_a_judges_leads_follow_its_sorted_list_too(serve):
    def judge(request):
        request.legal.append(request.legal.pop(0))
        return {"values": [1, 1, 1], "leads": [action["card"] for action in request.legal], "advice": "Bid."}

    reply = serve(None, *JUDGING, judge=judge)[0][1]
    assert (reply["leads"], reply["advice"]) == ([2, 9, 20], "Bid.")


def test_a_bot_judges_only_if_it_is_asked_and_can(serve):
    playing = [{"type": "ready"}, {"id": 1, "choice": 2}]
    assert serve(lambda request: 2, judge=lambda request: [1, 0, 0])[0] == playing
    assert serve(lambda request: 2, *JUDGING)[0] == playing


@pytest.mark.parametrize(
    ("returned", "expected"),
    [
        (None, "returned None"),
        ({0: 1, 1: 0, 2: 0}, "returned {0: 1"),
        ([0.5, 0.5], "2 values for 3 legal actions"),
        ([0, 70, 0], "the value 70.0"),
        ([0, float("nan"), 0], "the value nan"),
        (([0, 1, 0], -1), "the noise -1.0"),
        ({"values": [0, 1, 0], "leads": [1]}, "1 leads for 3 legal actions"),
        ({"values": [0, 1, 0], "lead": [1, 2, 3]}, "the key 'lead'"),
    ],
)
def test_a_bad_opinion_stops_the_judge_with_advice(serve, returned, expected):
    with pytest.raises(SystemExit, match="a number from 0 to 1 for each") as stop:
        serve(None, *JUDGING, judge=lambda request: returned)
    assert expected in str(stop.value)


def test_a_games_tuples_match_the_lists_of_a_request():
    request = Request(HELLO, {**ACT, "legal": [{"at": [0]}, {"at": [1, 2]}]}, Random())
    assert request.index_of({"at": (1, 2)}) == 1


scalars = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(max_size=5)
values = st.recursive(
    scalars, lambda inner: st.lists(inner) | st.dictionaries(st.text(max_size=3), inner), max_leaves=5
)


@settings(max_examples=30)
@given(values, st.booleans())
def test_a_bot_gets_any_value_as_it_was_sent(value, escaped):
    line = json.dumps({"value": value}, ensure_ascii=escaped) + "\n"
    assert repr(loop._decode(line)) == repr({"value": value})


def test_messages_are_utf_8_whatever_the_locale():
    code = "from arena.sdk import run; run(lambda request: len(request.decision))"
    done = converse(code, HELLO, START, {**ACT, "decision": "歌"}, PYTHONIOENCODING="latin-1")
    assert done.stdout.splitlines()[1] == '{"id":1,"choice":1}'


def modules_loaded_by(code):
    report = f"import sys; old = set(sys.modules); {code}; print(*set(sys.modules) - old, file=sys.stderr)"
    done = converse(report, HELLO, START, ACT)
    assert done.returncode == 0, done.stderr
    return set(done.stderr.split())


def test_a_plain_bot_loads_nothing_slow():
    loaded = modules_loaded_by("from arena.sdk import Request, run; Request[dict, dict]; run(lambda r: 0)")
    assert "arena.sdk.loop" in loaded
    assert not loaded & {"typing", "arena.core", "arena.games", "arena.sdk.opinion"}


def test_the_whole_kit_needs_only_the_standard_library():
    loaded = modules_loaded_by("from arena.sdk import *; sample_request('fika').imagine().roll_out()")
    assert {name.partition(".")[0] for name in loaded} - sys.stdlib_module_names == {"arena"}


def test_the_kit_has_exactly_the_names_that_it_lists():
    assert all(getattr(arena.sdk, name).__name__ == name for name in arena.sdk.__all__)
    assert set(arena.sdk.__all__) <= set(dir(arena.sdk))
    assert not hasattr(arena.sdk, "Nothing")
