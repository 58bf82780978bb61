"""A person at a page. All that the page is told of a match is put together here, from one seat's view."""

from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile
from typing import Any, NamedTuple

from arena.core import Action, Event, Game, Piece, Row, Scene, Seat, View
from arena.core.errors import ArenaError
from arena.core.narration import NarratedStep
from arena.core.referee import Question
from arena.core.text import printable
from arena.records.matches import Fault, Match, result_of
from arena.tools.play.hints import Hint, word_hint
from arena.tools.play.plan import Plan, TakeBack
from arena.tools.play.web.addressing import YOU, addressed, addressed_label
from arena.views.matches import offence, verdict
from arena.views.moments import passing_moments

Json = dict[str, Any]

_STDERR_LINES = 20


class _Made(NamedTuple):
    """One of the person's moves."""

    decision: str
    action: Action
    keys: Sequence[str]
    told_before: int  # The length of the story.
    view: View


class PagePerson:
    def __init__(
        self,
        game: Game,
        names: Sequence[str],
        seat: Seat,
        tell: Callable[[Json], None],
        listen: Callable[[], Json],
        *,
        shows_logs: bool,
    ) -> None:
        """`tell` gets the fields of the page's state that change, and `listen` waits for a command."""
        self._game = game
        self._names = names = [name if name == YOU else printable(name) for name in names]
        self._seat = seat
        self._tell = tell
        self._listen = listen
        self._shows_logs = shows_logs
        self._plan = Plan()
        self._view: View | None = None  # After the last step, as are the events.
        self._events: Sequence[Event] = ()
        self._is_rewound = False  # If a bot now fails, the match goes on from before that view.
        self._is_in_series = False  # The last question was of a kind that has shortcuts.
        self._story: list[Json] = []
        self._made: dict[int, _Made] = {}  # By request.
        self._loose: dict[str, Piece] = {}  # By key, in the order in which they were first offered.
        tell({"names": [*map(addressed, names)], "guide": list(game.guide().items())})

    def recall(self, step: NarratedStep) -> None:
        self._note(step)

    def see(self, step: NarratedStep) -> None:
        # A series is one screen, which its next question brings up to date.
        frames = [] if self._is_in_series else list(self._frames(step))
        self._is_in_series = False
        self._note(step)
        if frames:
            self._tell({"frames": frames, "story": self._story})

    def hear_of(self, fault: Fault) -> None:
        """Only its kind, since its message may quote a reply, which can give away a hand."""
        sequel = "and forfeits" if len(self._names) == 2 else "and ranks last. Random moves finish its seat"
        notice = f"{offence(self._names[fault.seat], fault)}, {sequel}."
        self._story.append({"lines": [notice], "fault": True})
        self._tell({"story": self._story})

    def choose(self, question: Question, hint: Callable[[], Hint]) -> int:
        self._view, self._is_rewound = question.view, False
        request_id, decision, view, _, legal = question
        shortcuts = self._game.shortcuts(decision, view)
        self._is_in_series = bool(shortcuts)
        if (planned := self._plan.answer(question)) is not None:
            return planned
        choices = [self._game.describe_action(decision, action, view) for action in legal]
        keys = [self._keys(decision, action, view) for action in legal]
        series = self._series(question) if shortcuts else []
        returnable = {key: made for made in series for key in self._made[made].keys}
        last_move = self._plan.last_move(request_id)
        moves = [{"words": words, "keys": its} for words, its in zip(choices, keys, strict=True)]
        moves += [{"words": shortcut.label, "keys": []} for shortcut in shortcuts]
        scene = self._game.draw(view, self._events, self._names)
        asked = {
            "words": self._game.describe_decision(decision, view),
            "scene": _plain(self._with_loose_pieces(scene, {key for its in keys for key in its}, returnable)),
            "moves": moves,
            "returnable": list(returnable),
            "isSeries": bool(shortcuts),
            "canUndo": last_move is not None,
        }
        self._tell({"question": asked, "story": self._story})
        while True:
            match self._listen():
                case {"do": "move", "move": int(move)} if move < len(legal):
                    return int(move)
                case {"do": "move", "move": int(move)}:
                    return self._plan.follow(shortcuts[move - len(legal)], legal)
                case {"do": "undo"} if last_move:
                    self._take_back(last_move)
                case {"do": "return", "key": str(key)}:
                    later = sorted(made for made in series if made > returnable[key])
                    self._plan.repeat([self._made[made].action for made in later])
                    self._take_back(returnable[key])
                case {"do": "hint"}:
                    self._tell({"hint": self._hint(hint)})

    def finish(self, match: Match) -> None:
        assert self._view
        words = addressed(verdict(self._names, match.ranks, match.scores, match.faults))
        result = {
            "id": match.id,
            "outcome": result_of(match.ranks, self._seat),
            "words": words if words.startswith(tuple(self._names)) else words[0].upper() + words[1:],
            "scene": _plain(self._game.draw(self._view, self._events, self._names)),
            "faults": [self._explained(fault) for fault in match.faults] if self._shows_logs else [],
        }
        self._tell({"result": result, "story": self._story})

    def _hint(self, hint: Callable[[], Hint]) -> Json:
        try:
            heading, best, remark = word_hint(*hint())
        except ArenaError as error:  # The match goes on without it.
            return {"heading": f"There is no hint{f': {error}' if self._shows_logs else '.'}", "best": []}
        return {"heading": heading, "best": best, "remark": remark}

    def _explained(self, fault: Fault) -> Json:
        stderr = "\n".join(fault.stderr.rstrip().splitlines()[-_STDERR_LINES:])
        return {"words": f"{self._names[fault.seat]}: {fault.message}", "stderr": stderr}

    def _keys(self, decision: str, action: Action, view: View) -> list[str]:
        found = self._game.keys(decision, action, view)
        self._loose.update({each.key: each for each in found if isinstance(each, Piece)})
        return [each.key if isinstance(each, Piece) else each for each in found]

    def _with_loose_pieces(self, scene: Scene, offered: set[str], taken: dict[str, int]) -> Scene:
        """In a row with no label. Taken ones keep their places, so that none moves under the pointer."""
        pieces = tuple(
            piece._replace(mark="spent") if key in taken else piece
            for key, piece in self._loose.items()
            if key in offered or key in taken
        )
        return scene._replace(rows=(*scene.rows, Row("", pieces, ground="felt"))) if pieces else scene

    def _series(self, question: Question) -> list[int]:
        """The requests just before this one that were of its kind."""
        earlier = range(question.id - 1, 0, -1)
        return list(takewhile(lambda made: self._made[made].decision == question.decision, earlier))

    def _take_back(self, request_id: int) -> None:
        del self._story[self._made[request_id].told_before :]
        self._view, self._events = self._made[request_id].view, ()
        self._is_rewound = True
        raise TakeBack(request_id)

    def _note(self, step: NarratedStep) -> None:
        for _, decision, action, request_id, _ in step.moves:
            if request_id and self._view:
                keys = self._keys(decision, action, self._view)
                self._made[request_id] = _Made(decision, action, keys, len(self._story), self._view)
        passing, rest = passing_moments(self._game, step, self._names)
        self._story += [_moment(lines, scene) for lines, scene in passing]
        self._story += [{"lines": [*map(addressed, rest)]}] if rest else []
        self._view, self._events = step.view, step.events

    def _frames(self, step: NarratedStep) -> Iterator[Json]:
        """A picture for each event that the game can draw, and last the table as the step leaves it."""
        game, view, told = self._game, None if self._is_rewound else self._view, 0
        for number, (event, reached) in enumerate(zip(step.events, step.told_by, strict=True), 1):
            scene = game.draw_event_for(self._seat, event, step.names)
            is_scoring = scene is not None
            if view and number < len(step.events) and (after := game.view_after(view, event)):
                view, scene = after, scene or game.draw(after, [event], step.names)
            if scene:
                yield _moment(step.lines[told:reached], scene) | {"scoring": is_scoring}
                told = reached
        yield _moment(step.lines[told:], game.draw(step.view, step.events, step.names))


def _moment(lines: Sequence[str], scene: Scene) -> Json:
    return {"lines": [*map(addressed, lines)], "scene": _plain(scene)}


def _plain(scene: Scene) -> Json:
    rows = [
        {
            **row._asdict(),
            "label": addressed_label(row.label),
            "note": addressed(row.note),
            "pieces": [piece._asdict() for piece in row.pieces],
        }
        for row in scene.rows
    ]
    return {"title": addressed(scene.title), "rows": rows}
