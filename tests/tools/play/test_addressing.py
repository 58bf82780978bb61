import pytest

from arena.tools.play.web.addressing import YOU, addressed, addressed_label


@pytest.mark.parametrize(
    ("told", "shown"),
    [
        (
            "@ reveals pink 5 and mcts reveals pink 1: @ goes first.",
            "You reveal pink 5 and mcts reveals pink 1: you go first.",
        ),
        ("@ scores 8 with odds and has 20. @ is ahead.", "You score 8 with odds and have 20. You are ahead."),
        ("@ moves pink 1 in their own cafe.", "You move pink 1 in your own cafe."),
        ("ana moves pink 1 in the cafe of @.", "ana moves pink 1 in your cafe."),
        ("@ has a full cafe; ana draws and takes one.", "You have a full cafe; ana draws and takes one."),
        ("@ picks cats and dogs for team 1.", "You pick cats and dogs for team 1."),
        ("@ plays You Sing: It rolls and keeps 2.", "You play You Sing: It rolls and keeps 2."),
        ("  Echo (@) rolls [2]. Pips: ana 3, @ 2.", "  Echo (you) rolls [2]. Pips: ana 3, you 2."),
        (
            "@ passes. @ tries. @ ties. @ freezes @'s card.",
            "You pass. You try. You tie. You freeze your card.",
        ),
    ],
)
def test_what_is_told_of_the_person_is_said_to_them(told, shown):
    assert addressed(told.replace("@", YOU)) == shown


def test_a_rows_label_is_yours():
    assert [addressed_label(each) for each in (f"{YOU}: hand", YOU, "You: hand")] == [
        "Your hand",
        "You",
        "You: hand",
    ]
