"""A stored match as frames, for the spectator and for each seat. The page only draws them."""

from collections.abc import Hashable, Sequence
from typing import Any, TypedDict

from arena.core import EventLog, Game, Piece, Row, Scene, State
from arena.core.records import Match, labels_of
from arena.core.text import printable
from arena.referee.narration import Narrator, Step
from arena.referee.referee import Move
from arena.referee.replay import ReplayError, replay
from arena.report.moments import Moment, passing_moments
from arena.report.web.contents import caption_of, handle
from arena.report.web.packing import pack


class Replay(TypedDict):
    id: str
    table: str
    game: str
    settings: Sequence[str]
    names: Sequence[str]
    rated_as: Sequence[str]  # By seat, as `handle` gives them. Empty if the match is unrated.
    ranks: Sequence[int]
    scores: Sequence[int]
    faults: Sequence[tuple[int, str]]  # Seat and kind.
    frames: str  # Packed.


def replay_of(game: Game, match: Match) -> Replay:
    names = [printable(name) for name in labels_of(match.entrants)]
    caption = caption_of(match.table)
    return Replay(
        id=match.id,
        table=match.table.id,
        game=caption.game,
        settings=caption.settings,
        names=names,
        rated_as=[handle(entrant) for entrant in match.entrants if match.rated],
        ranks=match.ranks,
        scores=match.scores,
        faults=[(fault.seat, fault.kind) for fault in match.faults],
        frames=pack(_interned(tracks_of(game, match, names))),
    )


def tracks_of(game: Game, match: Match, names: Sequence[str]) -> list[list[Moment]]:
    """The spectator's moments, then each seat's. A move has the same number in all of them."""
    viewers = [None, *range(game.players)]
    tracks: list[list[Moment]] = [[] for _ in viewers]
    steps: list[Step] = []
    narrators = [Narrator(game, names, viewer, steps.append) for viewer in viewers]

    def watch(state: State, log: EventLog, moves: Sequence[Move]) -> None:
        steps.clear()
        for narrator in narrators:
            narrator(state, log, moves)
        told = [_moments(game, step, names) for step in steps]
        if tracks[0] and all(
            moments == [Moment([], track[-1].scene)] for track, moments in zip(tracks, told, strict=True)
        ):
            return
        length = max(map(len, told))
        for track, moments in zip(tracks, told, strict=True):
            track += moments + [Moment([], moments[-1].scene)] * (length - len(moments))

    outcome = replay(game, match, watch).outcome()
    if (list(outcome.ranks), list(outcome.scores)) != (list(match.ranks), list(match.scores)):
        raise ReplayError(f"match {match.id} does not end as stored")
    return tracks


def _moments(game: Game, step: Step, names: Sequence[str]) -> list[Moment]:
    passing, lines = passing_moments(game, step, names)
    return [*passing, Moment(lines, game.draw(step.view, step.events, names))]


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
