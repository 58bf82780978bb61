"""A stored match as frames, for the spectator and for each seat. The page only draws them."""

from collections.abc import Collection, Hashable, Sequence
from typing import Any, NamedTuple, TypedDict

from arena.core import EventLog, Game, Piece, Row, Scene, Seat, State
from arena.core.narration import NarratedStep, Narrator
from arena.core.referee import Move, Question
from arena.core.text import printable
from arena.records.matches import Entrant, Match
from arena.records.replay import ReplayError, replay
from arena.views.matches import offence, verdict
from arena.views.moments import Moment, passing_moments
from arena.views.web.captions import ShortNames, caption_of
from arena.views.web.packing import pack


class Replay(TypedDict):
    id: str
    table: str
    game: str  # Its title.
    game_name: str
    settings: Sequence[str]
    names: Sequence[str]  # By seat, as are the next four.
    short: Sequence[str]
    entrants: Sequence[str]  # NAME@VERSION.
    ranks: Sequence[int]
    scores: Sequence[int]
    faults: Sequence[tuple[int, str]]  # Seat and kind.
    verdict: str
    frames: str  # Packed.
    review: str  # Packed, or empty.


class Frames(NamedTuple):
    tracks: list[list[Moment]]  # The spectator's, then each seat's. A move has the same number in all.
    decided_at: dict[tuple[Seat, int], int]  # The move of each seat's each request.
    faulted_at: dict[Seat, int]


class Drawn(NamedTuple):
    match: Match
    replay: Replay
    decided_at: dict[tuple[Seat, int], int]
    faulted_at: dict[Seat, int]
    last_move: int


def draw_replay(game: Game, match: Match, short: ShortNames, noted: Collection[Entrant] = ()) -> Drawn:
    """It holds the notes of the `noted` bots: those whose logs its reader may see."""
    names = [printable(name) for name in match.names]
    told_as = [short(name) if short(name) == name else short(name).removeprefix("…") for name in names]
    caption, frames = caption_of(match.table), frames_of(game, match, told_as)
    result = verdict(told_as, match.ranks, match.scores, match.faults)
    packed = {
        **_interned(frames.tracks),
        "faultedAt": [*frames.faulted_at.values()],
        "guide": list(game.guide().items()),
        "notes": notes_of(match, noted),
        "notedAt": {f"{seat}:{number}": frames.decided_at[seat, number] for seat, number in match.notes},
    }
    record = Replay(
        id=match.id,
        table=match.table.id,
        game=caption.game,
        game_name=match.table.game,
        settings=caption.settings,
        names=names,
        short=list(map(short, names)),
        entrants=[printable(str(entrant)) for entrant in match.entrants],
        ranks=match.ranks,
        scores=match.scores,
        faults=[(fault.seat, fault.kind) for fault in match.faults],
        verdict=result if result.startswith(tuple(told_as)) else result[0].upper() + result[1:],
        frames=pack(packed),
        review="",
    )
    return Drawn(match, record, frames.decided_at, frames.faulted_at, len(frames.tracks[0]) - 1)


def notes_of(match: Match, bots: Collection[Entrant]) -> list[tuple[Seat, int, str]]:
    """Each with its seat and request."""
    return [
        (seat, request_id, printable(note, keep="\n\t"))
        for (seat, request_id), note in match.notes.items()
        if match.entrants[seat] in bots
    ]


def frames_of(game: Game, match: Match, names: Sequence[str]) -> Frames:
    viewers = [None, *range(game.players)]
    frames = tracks, decided_at, faulted_at = Frames([[] for _ in viewers], {}, {})
    steps: list[NarratedStep] = []
    untold = {fault.seat: offence(names[fault.seat], fault) for fault in match.faults}
    narrators = [Narrator(game, names, viewer, steps.append, dict(untold)) for viewer in viewers]
    unanswered: dict[Seat, str] = {}

    def watch(state: State, log: EventLog, moves: Sequence[Move]) -> None:
        steps.clear()
        for narrator in narrators:
            narrator(state, log, moves)
        told = [_moments(game, step) for step in steps]
        if tracks[0] and all(
            moments == [Moment([], track[-1].scene)] for track, moments in zip(tracks, told, strict=True)
        ):
            decided_at.update({(move.seat, move.request_id or 0): len(tracks[0]) - 1 for move in moves})
            return
        decided_at.update({(move.seat, move.request_id or 0): len(tracks[0]) for move in moves})
        for seat in steps[0].faulted:
            del untold[seat]
            faulted_at[seat] = len(tracks[0])
        length = max(map(len, told))
        for track, moments in zip(tracks, told, strict=True):
            track += moments + [Moment([], moments[-1].scene)] * (length - len(moments))

    def note_question(seat: Seat, question: Question, choice: int | None) -> None:
        # If a rival faults at the same decision, no step follows, and this one stands with the forfeit.
        decided_at[seat, question.id] = len(tracks[0])
        if choice is None:
            unanswered[seat] = game.describe_decision(question.decision, question.view)

    outcome = replay(game, match, watch, note_question if match.faults else None).outcome()
    if (list(outcome.ranks), list(outcome.scores)) != (list(match.ranks), list(match.scores)):
        raise ReplayError(f"match {match.id} does not end as stored")
    if untold:  # These faults ended the match, so no step followed them.
        faulted_at.update(dict.fromkeys(untold, len(tracks[0])))
        for viewer, track in zip(viewers, tracks, strict=True):
            asked = {
                seat: f" It was asked: {text}" for seat, text in unanswered.items() if viewer in (None, seat)
            }
            lines = [f"{words}, and forfeits.{asked.get(seat, '')}" for seat, words in untold.items()]
            track.append(Moment(lines, track[-1].scene))
    return frames


def _moments(game: Game, step: NarratedStep) -> list[Moment]:
    passing, lines = passing_moments(game, step, step.names)
    return [*passing, Moment(lines, game.draw(step.view, step.events, step.names))]


def _interned(tracks: Sequence[Sequence[Moment]]) -> dict[str, Any]:
    """Each line, piece and row once, and numbers in their places."""
    lines: dict[Hashable, int] = {}
    pieces: dict[Hashable, int] = {}
    rows: dict[Hashable, int] = {}

    def number(pool: dict[Hashable, int], item: Hashable) -> int:
        return pool.setdefault(item, len(pool))

    def piece_number(piece: Piece) -> int:
        return number(pieces, piece if type(piece.dice) is tuple else piece._replace(dice=tuple(piece.dice)))

    def row_number(row: Row) -> int:
        return number(rows, (row.label, tuple(map(piece_number, row.pieces)), *row[2:]))

    def frame(told: Sequence[str], scene: Scene) -> list[Any]:
        return [[number(lines, line) for line in told], scene.title, list(map(row_number, scene.rows))]

    frames = [[frame(*moment) for moment in track] for track in tracks]
    return {"tracks": frames, "lines": list(lines), "rows": list(rows), "pieces": list(pieces)}
