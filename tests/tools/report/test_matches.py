"""Matches in words: a forfeit has one winner, and says why."""

import pytest

from arena.core.narration import Narrator
from arena.games.registry import open_game
from arena.records.replay import replay
from arena.views.matches import result_text
from arena.views.web.frames import frames_of
from tests.support import flat
from tests.tools.report.matches import forfeit_won_by_the_stand_in, played


def told(match, viewer=None):
    steps = []
    replay(open_game(match.table), match, Narrator(open_game(match.table), match.bots, viewer, steps.append))
    return [line for step in steps for line in step.lines]


@pytest.mark.parametrize(("game", "variant"), [("dicy-cards", "A"), ("dice-girls", "basic")])
@pytest.mark.parametrize("viewer", [None, 0])
def test_a_stand_in_is_named_as_one_and_never_as_the_winner(game, variant, viewer):
    match = forfeit_won_by_the_stand_in(game, variant)
    lines = told(match, viewer)
    fault = lines.index("ben has faulted, and ranks last. A stand-in now plays its seat at random.")
    before, after = "\n".join(lines[:fault]), "\n".join(lines[fault + 1 :])
    assert "stand-in" not in before
    assert after.count("ben") == after.count("stand-in for ben") > 0
    result = flat(result_text(match))
    assert (after + result).count(" wins") == 1
    assert f"Result: {match.bots[match.ranks.index(0)]} wins (" in result
    assert f"stand-in for ben {match.scores[1]}" in result
    assert result.endswith("ben crashed at its decision 2, and so ranks last.")


def test_a_forfeit_at_a_table_of_two_says_so_and_why():
    match = played("dicy-cards", faults={1: 9})
    assert flat(result_text(match)).endswith(
        "Result: ana wins by forfeit, because ben crashed at its decision 9. "
        f"The score stood at ana {match.scores[0]}, ben {match.scores[1]}."
    )
    assert "nobody wins" in result_text(played("dice-girls", faults={0: 1, 1: 1}))


@pytest.mark.parametrize("game", ["fika", "dicy-cards", "dice-girls"])
def test_every_decision_has_a_line(game):
    match, steps = played(game), []
    replay(open_game(match.table), match, Narrator(open_game(match.table), match.bots, None, steps.append))
    assert all(step.lines for step in steps if any(move.request_id for move in step.moves))


def test_a_seat_keeps_its_side_of_the_table_when_a_round_is_scored():
    match = played("fika")
    scenes = [moment.scene for moment in frames_of(open_game(match.table), match, match.bots).tracks[2]]
    assert any("wins round" in scene.title for scene in scenes)
    assert {tuple(row.seat for row in scene.rows if row.aligned) for scene in scenes} == {(0, None, 1)}
