"""What `debug` found, for the terminal."""

from arena.core import Game
from arena.core.text import counted
from arena.store.messages import Message
from arena.tools.debug.run import Rerun
from arena.views.text import wrapped


def rerun_text(rerun: Rerun, game: Game, request_id: int | None = None) -> str:
    """`request_id` is a decision to tell of, whether or not it differs."""
    answered, differences, lines = counted(rerun.answered, "decision"), rerun.differences, []
    named = rerun.answers[request_id - 1 : request_id] if request_id else []
    if named and named != differences[:1]:
        message, choice = named[0]
        lead = "Decision {} goes " + ("as in the match:" if choice == message.choice else "another way:")
        lines += _then_and_now(lead, message, choice, game)
    if differences:
        lines += _then_and_now("The first decision that differs is {}:", *differences[0], game)
        lines.append(f"{len(differences)} of {answered} differed.")
    elif rerun.answered:
        lines.append(f"No difference: {answered} went as in the match.")
    if rerun.failure:
        lines.append(f"It failed after {answered}, with {rerun.failure}")
    return wrapped("\n".join(lines) or "This seat was never asked for a decision.")


def _then_and_now(lead: str, message: Message, now: int, game: Game) -> list[str]:
    question = message.question
    assert question
    lines = [lead.format(f"{question.id} ({question.decision})")]
    for when, choice in (("then", message.choice), ("now", now)):
        if choice is None:
            lines.append(f"  {when}: a fault")
        else:
            words = game.describe_action(question.decision, question.legal[choice], question.view)
            lines.append(f"  {when}: choice {choice}, {words}")
    return lines
