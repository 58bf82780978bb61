"""The Gymnasium environment, and its opponents."""

import gc
import pickle
from collections import Counter
from random import Random

import gymnasium
import numpy as np
import psutil
import pytest
from gymnasium.utils.env_checker import check_env

from arena import ArenaError, UsageError, rl
from arena.sdk import play_match
from tests.rl.tables import EVERY_TABLE, at_random, some_legal
from tests.support import needs


def episode(env, rng, seed=None):
    """Random play. Returns every observation, and the last reward and info."""
    observation, info = env.reset(seed=seed)
    seen, over, reward = [observation.tobytes()], False, 0
    while not over:
        assert reward == 0
        assert np.array_equal(info["action_mask"], env.get_wrapper_attr("action_masks")())
        observation, reward, over, cut, info = env.step(some_legal(info["action_mask"], rng))
        assert not cut
        seen.append(observation.tobytes())
    return seen, reward, info


def children():
    return {child.pid for child in psutil.Process().children(recursive=True)}


@pytest.mark.parametrize(("game", "table"), EVERY_TABLE)
def test_it_passes_gymnasiums_own_check(game, table):
    # The spaces and the steps are a table's own. Making more environments to render and close is not.
    usual = table == {"variant": table.get("variant"), "players": 2}
    check_env(rl.gym_env(game, opponents=[at_random], **table), skip_render_check=not usual)


def test_it_passes_that_check_as_registered_with_its_default_opponent():
    with gymnasium.make("arena/dicy-cards-v1", move_time=60) as env:
        check_env(env.unwrapped, skip_render_check=True, skip_close_check=True)
        assert episode(env, Random(0), seed=0)[1] == -1  # Random play all but never beats greedy.


@pytest.mark.parametrize("game", ["fika", "dice-girls"])
def test_an_episode_is_the_match_that_the_same_bots_play(game):
    env = rl.gym_env(game, opponents=at_random, seat=1)
    seen, reward, info = episode(env, Random(2), seed=4)
    rng, again = Random(2), []

    def learner(request):
        numbers = rl.encoder(request.hello)
        again.append(numbers.observe(request).tobytes())
        return numbers.choice(request, some_legal(numbers.mask(request), rng))

    ranks, scores, _ = play_match(game, [at_random, learner], seed=4)
    assert again == seen[:-1]
    assert (reward, info["rank"], info["score"]) == (ranks[0] - ranks[1], ranks[1], scores[1])


def test_the_seat_and_the_opponents_are_drawn_at_each_reset():
    met = Counter()

    def known_as(name):
        return lambda request: met.update([(name, request.seat)]) or 0

    env = rl.gym_env("outbid", players=3, opponents=[known_as("a"), known_as("b")])
    seats = [episode(env, Random(0), seed=None if number else 0)[2]["seat"] for number in range(30)]
    assert set(seats) == {0, 1, 2}
    assert set(met) == {(name, seat) for name in "ab" for seat in range(3)}
    assert met.total() == 30 * 2 * 3


def test_a_set_of_opponents_has_the_same_order_in_every_run():
    def named(name):
        def choose(request):
            return 0

        choose.__qualname__ = name
        return choose

    opponents = [named(name) for name in "hgfedcba"]
    assert rl.gym_env("outbid", opponents=set(opponents)).spec.kwargs["opponents"] == opponents[::-1]


def test_a_bot_plays_as_the_same_function_does_in_several_seats_and_after_an_abandoned_match():
    with rl.gym_env("dicy-cards", players=3, opponents="random", move_time=60) as hosted:
        direct = rl.gym_env("dicy-cards", players=3, opponents=at_random)
        for seed in range(3):
            assert episode(hosted, Random(0), seed)[:2] == episode(direct, Random(0), seed)[:2]
            hosted.reset()
            hosted.step(24)


@needs("node")
def test_a_script_in_another_language_hears_whole_matches(desk):
    heard = desk.path / "heard"
    script = desk.write(
        "last.js",
        f"""require("readline").createInterface({{input: process.stdin}}).on("line", line => {{
            const m = JSON.parse(line);
            require("fs").appendFileSync("{heard}", m.type + " ");
            if (m.type == "hello") console.log('{{"type":"ready"}}');
            if (m.type == "act") console.log(JSON.stringify({{id: m.id, choice: m.legal.length - 1}}));
        }});""",
    )
    with rl.gym_env("outbid", opponents=[script], move_time=60, trust=[script]) as env:
        env.reset(seed=0)
        played = episode(env, Random(0), seed=1)
        env.reset()
        env.step(some_legal(env.action_masks(), Random(0)))  # Its answer shows that it has read the rest.
    assert heard.read_text().split()[2:] == "start end start act act act end start act".split()  # noqa: SIM905
    assert played[:2] == episode(rl.gym_env("outbid", opponents=lambda r: r.legal[-1]), Random(0), 1)[:2]


def test_an_opponents_forfeit_is_a_win_with_a_warning_and_ten_in_a_row_stop_the_training(desk):
    script = desk.write(
        "rude.sh", 'read hello; echo \'{"type":"ready"}\'; read start; read act; echo oops >&2; exit 3\n'
    )
    with rl.gym_env("outbid", opponents=[script], move_time=60) as env:
        with pytest.warns(RuntimeWarning, match=r"(?s)rude.sh in seat . \(crash\).*oops"):
            _, reward, info = episode(env, Random(0), seed=0)
        assert (reward, info["faults"], info["illegal"]) == (1, 1, False)
        for _ in range(8):
            episode(env, Random(0))
        with pytest.raises(ArenaError, match="forfeited 10 matches in a row"):
            episode(env, Random(0))


def test_a_masked_action_loses_at_once():
    env = rl.gym_env("dicy-cards", players=4, opponents=at_random)
    env.reset(seed=0)
    _, reward, over, _, info = env.step(np.flatnonzero(env.action_masks() == 0)[0])
    assert (reward, over, info["illegal"], info["rank"]) == (-1, True, True, 3)
    with pytest.raises(UsageError, match=r"call reset\(\)"):
        env.step(0)


def test_an_opponents_exception_reaches_the_caller_and_the_next_episode_is_sound():
    troubles = [ZeroDivisionError]

    def flaky(request):
        if troubles:
            raise troubles.pop()
        return 0

    env = rl.gym_env("outbid", opponents=flaky)
    with pytest.raises(ZeroDivisionError):
        episode(env, Random(0))
    assert len(episode(env, Random(0))[0]) == 4


def test_the_picture_shows_only_what_the_learner_knows():
    env = rl.gym_env("fika", opponents=at_random, seat=1, render_mode="ansi")
    env.reset(seed=0)
    assert "player_1 is dealt" in env.render()
    assert "player_0 is dealt" not in env.render()


def test_closing_or_dropping_it_ends_its_bots_and_an_edited_bot_is_read_again(desk, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(desk.write("temp/.keep", "").parent))
    before, script = children(), desk.bot("mine", act="choice = 0")
    closed, dropped = (rl.gym_env("outbid", opponents=[script], move_time=60) for _ in range(2))
    assert len(list(desk.path.glob("temp/arena-*"))) == 1
    desk.bot("mine", act="choice = len(message['legal']) - 1")
    with rl.gym_env("outbid", opponents=[script], move_time=60) as edited:
        old, new = (episode(env, Random(0), seed=0)[0] for env in (closed, edited))
        assert old != new
    closed.close()
    closed.close()
    assert episode(dropped, Random(0), seed=0)[0] == old
    assert children() > before
    del dropped
    gc.collect()
    assert children() == before
    assert list(desk.path.glob("temp/arena-*")) == []
    with pytest.raises(UsageError, match="have been closed"):
        closed.reset()


@pytest.mark.filterwarnings("ignore:This process .* is multi-threaded")
@pytest.mark.parametrize("context", ["fork", "spawn"])
def test_it_runs_in_a_vector_across_processes(context):
    arguments = {"opponents": ["random"], "move_time": 60}
    vector = gymnasium.make_vec("arena/fika-v1", 2, "async", {"context": context}, **arguments)
    try:
        observations, info = vector.reset(seed=7)
        here = rl.gym_env("fika", opponents=at_random)
        assert [row.tobytes() for row in observations] == [here.reset(seed=n)[0].tobytes() for n in (7, 8)]
        rewards = []
        while len(rewards) < 3:
            assert np.array_equal(vector.call("action_masks"), info["action_mask"])
            _, reward, over, _, info = vector.step(info["action_mask"].argmax(axis=1))
            rewards += list(reward[over])
            assert not info.get("illegal", over & False).any()
        assert set(rewards) <= {-1, 1}
    finally:
        vector.close()


def test_asking_a_registered_name_for_pictures_is_the_type_error_that_trainers_expect():
    with pytest.raises(TypeError, match="unknown render_mode 'rgb_array'"):
        gymnasium.make("arena/fika-v1", render_mode="rgb_array")


def test_a_pickle_is_a_new_environment_for_the_same_table():
    env = rl.gym_env("dicy-cards", variant="C", players=np.int64(3), opponents=(f for f in [at_random]))
    env.reset()
    assert episode(pickle.loads(pickle.dumps(env)), Random(0), 1)[:2] == episode(env, Random(0), 1)[:2]


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ({"opponents": ["gredy"]}, "did you mean greedy"),
        ({"opponents": []}, "there are no opponents"),
        ({"opponents": [3]}, "3 is no bot"),
        ({"opponents": None}, "None is no bot"),
        ({"opponents": {"greedy": 3, "random": 1}}, "with no weights"),
        ({"players": "2"}, "such as 2, not '2'"),
        ({"options": ["deck=mine.toml"]}, "options is a dict"),
        ({"seat": 2}, "seat must be from 0 to 1"),
        ({"move_time": 0}, "must be above 0"),
    ],
)
def test_mistakes_are_named_before_any_episode(arguments, expected):
    with pytest.raises(UsageError, match=expected):
        rl.gym_env("fika", **arguments)
