"""The referee, replay, narration and keyed chance, on a game that follows a script."""

from collections import Counter
from copy import deepcopy
from random import Random

import pytest

from arena.core import Decision, EventLog, Game, GameInfo, Outcome, RandomChance, State, Variant, ranks_of
from arena.core import referee as referee_module
from arena.core.identity import Deal, digest
from arena.core.narration import Narrator
from arena.core.referee import GameError, Move, Referee
from arena.records.matches import Entrant, Fault, Match, Table
from arena.records.replay import ReplayError, replay

DEAL = Deal("abc", "fika", 3)


class Tally(State):
    """Each step of the script gives some seats a number of actions. Action n scores n points."""

    def __init__(self, script, players, silent):
        self.script, self.points, self.silent = list(script), [0] * players, silent

    def pending(self):
        step = self.script[0] if self.script else {}
        return {seat: Decision("take", [{"n": n} for n in range(count)]) for seat, count in step.items()}

    def apply(self, actions, chance, log):
        assert list(actions) == list(self.script.pop(0))
        for seat, action in actions.items():
            self.points[seat] += action["n"]
            if log and not self.silent:
                log.private(seat, {"type": "took", "seat": seat, **action}, {"type": "took", "seat": seat})

    def view(self, seat):
        return {"seat": seat, "left": len(self.script)}

    def outcome(self):
        return Outcome(ranks_of(self.points), list(self.points))

    def clone(self):
        return deepcopy(self)


class Scripted(Game):
    info = GameInfo("fika", "Scripted", 1, {"only": Variant("", (2, 3))})

    def __init__(self, *script, players=2, silent=False):
        super().__init__("only", players, {}, {})
        self.script, self.silent = script, silent

    def start(self, chance, log):
        if not self.silent:
            log.public({"type": "begin"})
        return Tally(self.script, self.players, self.silent)

    def imagine(self, decision, view, rng):
        raise NotImplementedError

    def describe_action(self, decision, action, view):
        return f"{action['n']} with {view['left']} to go"


def played(game, *answers, watcher=None):
    """The referee after these answers, and every question with its seat."""
    referee, questions = Referee(game, DEAL, watcher), []
    for choices in answers:
        assert list(referee.waiting) == list(choices)
        questions += [(seat, referee.question(seat)) for seat in referee.waiting]
        referee.answer(choices)
    return referee, questions


def stored(choices, players=2, faults=()):
    table = Table("fika", "only", {}, 1, players, 1.0, {})
    entrants, zeros = [Entrant("bot", "1")] * players, [0] * players
    return Match(
        "m1", table, "match", None, "abc", 3, "", 0, entrants, zeros, zeros, zeros, [], choices, faults
    )


# The expected values come from other programs. The deal's key is
#   printf '%s' '["deal","abc","fika",3]' | sha256sum
# and the 64-bit words of a draw are
#   printf '%s' "$KEY/roll/1/4/0" | openssl dgst -shake256 -xoflen 48
class TestKeyedChance:
    def test_a_digest_is_of_compact_ascii_json(self):
        assert digest("deal", *DEAL) == "fd2497ac3131304fdb6b55cd4aa29c4609266b0b61ecf22277b0618f437fe624"
        assert digest("deal", "é", "fika", 0).startswith("928d623a64f01efe1b1fb1068849db1c")
        assert digest({"b": 1, "a": 2}) == digest({"a": 2, "b": 1})

    def test_dice(self):
        # fba3a1f2b41744e8 4e662e84a8c5bd21 39110b6726eaf27b
        # 363cf652f04e6ef4 49faa84d74220656 301615dcc6263de4
        assert DEAL.chance().dice(6, "roll", 1, 4, 0) == [1, 4, 4, 5, 1, 3]

    def test_fewer_dice_are_the_first_of_more(self):
        assert DEAL.chance().dice(2, "roll", 1, 4, 0) == [1, 4]

    def test_a_shuffle_sorts_the_items_by_their_words(self):
        # cb35... 0ca9... 166a... 1204... 6da4... 6f01...
        assert DEAL.chance().shuffled("abcdef", "deck") == list("bdcefa")

    def test_below(self):
        assert DEAL.chance().below(1000, "pick", 7) == 0xDD0B0EF8DC5180EF % 1000 == 287

    def test_a_bots_seed_is_the_first_31_bits_of_its_digest(self):
        assert [DEAL.bot_seed(seat) for seat in (0, 1)] == [0xEC033A34 // 2, 0xA65146D8 // 2]

    def test_a_draw_does_not_depend_on_earlier_ones(self):
        chance = DEAL.chance()
        chance.dice(5, "roll", 0, 0, 0)
        assert chance.below(1000, "pick", 7) == 287

    @pytest.mark.parametrize("chance", [DEAL.chance(), RandomChance(Random(1))], ids=["keyed", "random"])
    def test_luck_is_even(self, chance):
        tallies = [
            Counter(chance.dice(3000, "many")),
            Counter(chance.below(6, "one", number) for number in range(3000)),
            Counter("".join(chance.shuffled("abc", "deck", number)) for number in range(3000)),
        ]
        assert set(tallies[0]) == {1, 2, 3, 4, 5, 6}
        for tally in tallies:  # 500 expected, with a standard deviation of 20.
            assert len(tally) == 6
            assert all(420 < count < 580 for count in tally.values())


class TestAsking:
    def test_a_decision_with_one_action_is_made_without_asking(self):
        referee, _ = played(Scripted({0: 1}, {1: 1}, {0: 1, 1: 3}, {0: 1}), {1: 2})
        assert (referee.waiting, referee.choices, referee.asked) == ({}, [2], [0, 1])
        assert referee.outcome() == Outcome([1, 0], [0, 2])

    def test_a_forced_decision_looks_the_same_to_the_other_seat(self):
        _, forced = played(Scripted({0: 1}, {1: 2}), {1: 0})
        _, asked = played(Scripted({0: 5}, {1: 2}), {0: 4}, {1: 0})
        assert forced[-1] == asked[-1]

    def test_ids_count_each_seats_own_requests_from_one(self):
        game = Scripted({0: 2}, {0: 1}, {0: 2}, {0: 2, 1: 2}, {1: 2})
        _, questions = played(game, {0: 0}, {0: 0}, {0: 0, 1: 0}, {1: 0})
        assert [(seat, question.id) for seat, question in questions] == [
            (0, 1),
            (0, 2),
            (0, 3),
            (1, 1),
            (1, 2),
        ]

    def test_each_event_comes_once_and_a_secret_only_to_its_seat(self):
        referee, questions = played(Scripted({0: 3}, {0: 2, 1: 2}), {0: 2}, {0: 0, 1: 1})
        begin, took = {"type": "begin"}, {"type": "took", "seat": 0}
        assert [question.events for _, question in questions] == [[begin], [{**took, "n": 2}], [begin, took]]
        assert referee.last_events(1) == [took, {"type": "took", "seat": 1, "n": 1}]

    def test_choices_are_kept_in_seat_order_whoever_answers_first(self):
        referee = Referee(Scripted({0: 3, 1: 3}), DEAL)
        referee.answer({1: 2, 0: 1})
        assert referee.choices == [1, 2]

    def test_a_watcher_sees_the_deal_and_forced_steps_too(self):
        steps = []
        played(Scripted({0: 1}, {0: 1, 1: 2}), {1: 1}, watcher=lambda state, log, moves: steps.append(moves))
        forced = Move(0, "take", {"n": 0}, None)
        assert steps == [(), [forced], [forced, Move(1, "take", {"n": 1}, 1)]]

    def test_a_seat_with_no_action_is_the_games_fault(self):
        with pytest.raises(GameError, match="seat 1 has no legal action"):
            Referee(Scripted({1: 0}), DEAL)

    def test_an_endless_match_is_the_games_fault(self, monkeypatch):
        monkeypatch.setattr(referee_module, "MAX_STEPS", 10)
        assert not Referee(Scripted(*[{0: 1}] * 10), DEAL).waiting
        with pytest.raises(GameError, match="did not end within 10 steps"):
            Referee(Scripted(*[{0: 1}] * 11), DEAL)


class TestFaults:
    def test_with_two_players_a_fault_ends_the_match_with_the_scores_as_they_stood(self):
        referee, _ = played(Scripted({0: 9}, {0: 2, 1: 9}, {1: 2}), {0: 8}, {0: None, 1: 5})
        assert not referee.waiting
        assert referee.outcome() == Outcome([1, 0], [8, 0])
        assert referee.choices == [8, None, 5]

    def test_two_offenders_share_last_place(self):
        referee, _ = played(Scripted({0: 9}, {0: 2, 1: 2}), {0: 8}, {0: None, 1: None})
        assert referee.outcome().ranks == [0, 0]

    def test_with_more_players_a_seeded_stand_in_finishes_the_seat(self):
        game = Scripted({0: 1000}, {0: 1000, 1: 2, 2: 2}, players=3)
        referee, _ = played(game, {0: None}, {1: 0, 2: 1})
        stand_in = sum(DEAL.chance().below(1000, "stand-in", 0, step) for step in (1, 2))
        assert stand_in > 1
        assert referee.outcome() == Outcome([2, 1, 0], [stand_in, 0, 1])
        assert (referee.choices, referee.asked) == ([None, 0, 1], [1, 1, 1])

    def test_the_last_seat_plays_on_and_the_offenders_share_last_place(self):
        game = Scripted({0: 9, 1: 9, 2: 2}, {0: 9, 2: 2}, players=3)
        referee, _ = played(game, {0: None, 1: None, 2: 0}, {2: 0})
        assert referee.outcome().ranks == [1, 1, 0]

    def test_the_match_ends_when_every_seat_has_offended(self):
        game = Scripted({0: 2, 1: 2}, {2: 2}, {2: 2}, players=3)
        referee, _ = played(game, {0: None, 1: None}, {2: None})
        assert (referee.waiting, referee.outcome().ranks) == ({}, [0, 0, 0])

    @pytest.mark.parametrize(("players", "waiting"), [(2, []), (3, [1])])
    def test_a_bot_that_did_not_start_is_never_asked(self, players, waiting):
        referee = Referee(Scripted({0: 2}, {0: 2, 1: 2}, players=players), DEAL)
        referee.forfeit([0])
        assert list(referee.waiting) == waiting
        assert referee.outcome().ranks[0] == players - 1


class TestReplay:
    GAME = Scripted({0: 1000}, {1: 1}, {0: 1000, 1: 3, 2: 3}, players=3)

    def test_it_gives_the_same_questions_and_result(self):
        original, questions = played(self.GAME, {0: 7}, {0: None, 1: 2, 2: 1})
        heard = []
        again = replay(self.GAME, stored(original.choices, 3), on_question=lambda *asked: heard.append(asked))
        assert again.outcome() == original.outcome()
        assert heard == [(*asked, choice) for asked, choice in zip(questions, [7, None, 2, 1], strict=True)]

    def test_it_leaves_out_a_bot_that_did_not_start(self):
        referee = replay(self.GAME, stored([2, 1], 3, [Fault(0, "crash", "no start")]))
        assert referee.outcome().ranks == [2, 0, 1]

    @pytest.mark.parametrize(
        ("choices", "expected"),
        [
            ([0, 0, 0], "stop before"),
            ([0, 0, 0, 0, 0], "go on after"),
            ([0, 0, 3, 0], "the choice 3"),
            ([0, 0, -1, 0], "the choice -1"),
        ],
    )
    def test_choices_that_do_not_fit_are_refused(self, choices, expected):
        with pytest.raises(ReplayError, match=expected):
            replay(self.GAME, stored(choices, 3))


class TestNarration:
    def told(self, viewer, silent=False):
        game, steps = Scripted({0: 3}, {0: 1, 1: 3}, silent=silent), []
        _, questions = played(game, {0: 2}, {1: 1}, watcher=Narrator(game, "AB", viewer, steps.append))
        return steps, questions

    def test_the_spectator_is_told_every_secret(self):
        steps, _ = self.told(None)
        assert [step.lines for step in steps] == [["begin"], ["A: took n 2"], ["A: took n 0", "B: took n 1"]]
        assert [len(step.moves) for step in steps] == [0, 1, 2]

    def test_a_seat_is_told_only_what_it_may_know(self):
        steps, _ = self.told(1)
        assert [step.lines for step in steps] == [["begin"], ["A: took"], ["A: took", "B: took n 1"]]
        assert [step.moves for step in steps] == [[], [], [Move(1, "take", {"n": 1}, 1)]]
        assert [step.view for step in steps] == [{"seat": 1, "left": left} for left in (2, 1, 0)]

    def test_it_takes_no_event_from_a_request(self):
        assert self.told(1)[1] == played(Scripted({0: 3}, {0: 1, 1: 3}), {0: 2}, {1: 1})[1]

    def test_without_events_it_tells_the_moves_as_they_looked_when_made(self):
        assert [step.lines for step in self.told(1, silent=True)[0]] == [[], [], ["B: 1 with 1 to go"]]
        assert self.told(None, silent=True)[0][1].lines == ["A: 2 with 2 to go"]

    def test_a_follower_disturbs_no_reader(self):
        log = EventLog(2)
        follower = log.follow(0)
        log.private(1, {"type": "secret"})
        log.private(0, {"type": "own"})
        assert follower == log.take(0) == [{"type": "own"}]
        assert log.take(1) == [{"type": "secret"}]
        assert log.take(None) == [{"type": "secret"}, {"type": "own"}]
