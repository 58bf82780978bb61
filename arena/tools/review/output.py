"""A review, for the terminal and as rows. Costs are told in points of a hundred."""

import textwrap
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from rich.cells import cell_len, set_cell_size

from arena.core import Game
from arena.core.referee import Question
from arena.core.text import counted, printable
from arena.hosting.wire.messages import Opinion
from arena.records.matches import Entrant, labels_of
from arena.tools.review import BotReview, JudgedDecision, MatchReview, Review
from arena.tools.review.costs import noise_margin
from arena.views.formats import Row
from arena.views.matches import heading, result_line
from arena.views.text import WIDTH, grid, percent, span, wrapped

_MOST_SUSPECTS = 3
_MOST_TOLD = 10
_MOST_HINTED = 3
_BLUNDER = 0.1


def decision_row(decision: JudgedDecision) -> Row:
    return {**asdict(decision), "chance": decision.chance, "reference": decision.reference}


def review_object(review: Review) -> dict[str, Any]:
    return {
        "decisions": [decision_row(decision) for decision in review.decisions],
        "bots": [_bot_row(row) for row in review.bots],
        "matches": [
            {
                "match": each.match.id,
                "judge": each.judge.name,
                "judge_version": each.judge.version,
                "seats": [{"bot": each.match.bots[seat.seat], **asdict(seat)} for seat in each.seats],
            }
            for each in review.matches
        ],
    }


def _bot_row(row: BotReview) -> Row:
    own = {name: value for name, value in vars(row).items() if name not in ("table", "judge")}
    return {**own, "judge": row.judge.name, "judge_version": row.judge.version, **row.table.fields()}


def match_text(review: MatchReview, db_flag: str | None) -> str:
    """`db_flag` ends each suggested command. None: the match is not stored, so there are none."""
    match, names = review.match, labels_of(review.match.entrants)
    title = f"Match {match.id}" if db_flag is not None else "Review"
    parts = [heading(f"{title}: {match.table.title}\nJudged by {review.judge}", names)]
    if review.decisions:
        parts += [_course(review), _worst(review.decisions, db_flag, "Mistakes")]
    parts.append(result_line(names, match.ranks, match.scores, match.faults))
    if review.seats:
        parts.append(_luck_and_play(review, names))
    return "\n\n".join([*parts, *_noise(review.decisions)])


def bots_text(review: Review, db_flag: str, *, latest_only: bool) -> str:
    """With `latest_only`, the worst decisions are those of the version that played last."""
    parts = []
    for table_id in dict.fromkeys(row.table.id for row in review.bots):
        rows = [row for row in review.bots if row.table.id == table_id]
        matches = [each for each in review.matches if each.match.table.id == table_id]
        decisions, title = [each for match in matches for each in match.decisions], "The worst decisions"
        if latest_only and len(rows) > 1:
            latest = matches[-1].match.entrants[matches[-1].judged[0]]
            decisions = [each for each in decisions if (each.bot, each.version) == latest]
            title += f" of {latest.name}@{latest.version[:6]}, which played last"
        parts += [wrapped(f"{rows[0].table.title}\nJudged by {rows[0].judge}"), *_costs(rows)]
        parts += [_worst(decisions, db_flag, title), *_noise(decisions)]
    return "\n\n".join(parts)


def _points(share: float) -> str:
    return f"{100 * share:.1f}"


def _course(review: MatchReview) -> str:
    what = "Chance to win" if review.match.table.players == 2 else "Expected share of the points"
    seats = "".join(f"{f'seat {seat}':>7}" for seat in review.judged)
    lines = [f"{what} after each decision, from what its seat knew:", f"{'':6}{seats}   cost    played"]
    for each in review.decisions:
        chances = "".join(f"{f'{each.chance:.0%}' * (seat == each.seat):>7}" for seat in review.judged)
        cost = _points(each.cost) if each.cost >= 0.0005 else ""
        mark = "?" * each.mistake * (2 if each.cost >= _BLUNDER else 1)
        start = f"{f'{each.seat}:{each.request_id}':<6}{chances}{cost:>7} {mark:<2} "
        lines.append(start + _cut(each.played, WIDTH - len(start)))
    return "\n".join(lines)


def _cut(text: str, width: int) -> str:
    text = printable(text)
    return text if cell_len(text) <= width else set_cell_size(text, max(width - 3, 0)).rstrip() + "..."


def _worst(decisions: Sequence[JudgedDecision], db_flag: str | None, title: str) -> str:
    mistakes = sorted((each for each in decisions if each.mistake), key=lambda each: -each.cost)
    told = f" ({_MOST_TOLD} of {len(mistakes):,} mistakes)" if len(mistakes) > _MOST_TOLD else ""
    lines = [
        wrapped(f"{title}, costliest first{told}:")
        if mistakes
        else "No mistake: every cost is under 2 points, or within the judge's noise."
    ]
    lines += _in_words(mistakes[:_MOST_TOLD], db_flag)
    # Where the noise is large, the move that lost the match may lie within it.
    least = max(_BLUNDER, mistakes[_MOST_TOLD - 1].cost if len(mistakes) >= _MOST_TOLD else 0)
    doubtful = (each for each in decisions if not each.mistake and each.cost >= least)
    if suspects := sorted(doubtful, key=lambda each: -each.cost)[:_MOST_SUSPECTS]:
        lines += ["", "Costly, but within the judge's noise:", *_in_words(suspects, db_flag)]
    return "\n".join(lines)


def _in_words(decisions: Sequence[JudgedDecision], db_flag: str | None) -> list[str]:
    lines = []
    for number, each in enumerate(decisions, 1):
        noise = f", noise {_points(each.noise)}" if each.noise else ""
        where = f"{each.bot}, {each.seat}:{each.request_id} ({each.decision})"
        lines += [
            wrapped(f"{number:>2}. {where}: cost {_points(each.cost)} points{noise}"),
            wrapped(f"played: {each.played} ({percent(each.chance)})", 4),
            wrapped(f"best:   {each.better} ({percent(each.values[each.best])})", 4),
        ]
        lines += [] if db_flag is None else [f"    arena replay {each.reference}{db_flag}"]
    return lines


def _luck_and_play(review: MatchReview, names: Sequence[str]) -> str:
    columns = {"own play": "play", "rivals' play": "rivals", "forfeits": "forfeits", "luck": "luck"}
    if not review.match.faults:
        del columns["forfeits"]
    rows = (
        (
            *(names[account.seat], "50.0"),
            *(f"{round(100 * getattr(account, name), 1) + 0.0:+.1f}" for name in columns.values()),
            _points(account.result),
        )
        for account in review.seats
    )
    table = grid(("bot", "start", *columns, "result"), rows, left=["bot"])
    note = "Luck is what is left: the deal, the seat, and whatever the judge misjudged."
    if review.match.faults and review.match.table.players > 2:
        note += "\nNo seat hears of a forfeit, so the judge took the offender to be still playing."
    return f"Luck and play, in points:\n{table}\n{note}"


def _costs(rows: Sequence[BotReview]) -> list[str]:
    versions = [row.bot for row in rows]
    names = [row.bot + f"@{row.version[:6]}" * (versions.count(row.bot) > 1) for row in rows]
    totals = (
        (name, row.matches, _points(row.cost_per_match), span(row.interval), _points(row.net_cost_per_match))
        for name, row in zip(names, rows, strict=True)
    )
    kinds = (
        (name, kind, _points(cost), f"{row.decisions[kind]:,}", f"{row.mistakes[kind]:,}")
        for name, row in zip(names, rows, strict=True)
        for kind, cost in row.by_decision.items()
    )
    return [
        "Points of the chance to win that were given up in a match, of 100:\n"
        + grid(("bot", "matches", "cost a match", "95% range", "net of noise"), totals, left=["bot"]),
        grid(("bot", "decision", "cost a match", "made", "mistakes"), kinds, left=["bot", "decision"]),
        *(
            wrapped(f"{name} also forfeited {row.faults:,} of its matches, which is not in its cost.")
            for name, row in zip(names, rows, strict=True)
            if row.faults
        ),
    ]


def _noise(decisions: Sequence[JudgedDecision]) -> list[str]:
    if not any(each.noise for each in decisions):
        return []
    typical = sum(each.noise for each in decisions) / len(decisions)
    share = 1 - sum(each.net_cost for each in decisions) / (sum(each.cost for each in decisions) or 1)
    text = (
        f"The judge's noise averaged {_points(typical)} points a decision, and accounts for about "
        f"{share:.0%} of the costs. Only a cost beyond it is called a mistake."
    )
    return [textwrap.fill(text, WIDTH)]


def decision_text(
    game: Game, question: Question, choice: int | None, verdict: tuple[Entrant, Opinion] | None
) -> str:
    """One decision's actions, with the one that was played. A judge's values put the best first."""
    order, lines = list(range(len(question.legal))), []
    values = verdict[1].values if verdict and len(verdict[1].values) == len(order) else []
    if verdict and values:
        noise = f", with a noise of {_points(verdict[1].noise)} points" * bool(verdict[1].noise)
        lines.append(wrapped(f"As {verdict[0]} values the actions{noise}:"))
        order.sort(key=lambda index: -values[index])
    shown = [index for place, index in enumerate(order) if place < _MOST_TOLD or index == choice]
    for index in shown:
        value = f"{percent(values[index]):>6}  " if values else ""
        start = f"  {'played' * (index == choice):<6} {index:>3}  {value}"
        words = game.describe_action(question.decision, question.legal[index], question.view)
        lines.append(start + wrapped(words, len(start)).lstrip())
    if len(shown) < len(order):
        lines.append(f"  and {counted(len(order) - len(shown), 'other action')}")
    return "\n".join(lines)


def hint_text(judge: Entrant, opinion: Opinion, choices: Sequence[str], numbered: bool) -> str:
    """The best few of the actions, which are given in words. A menu counts them from 1."""
    values = opinion.values
    order = sorted(range(len(values)), key=lambda index: -values[index])
    lines = [wrapped(f"The best moves, with the share of the points that {judge.name} expects for you:")]
    for index in order[:_MOST_HINTED]:
        lines.append(
            wrapped(f"{percent(values[index]):>6}  {f'{index + 1}. ' * numbered}{choices[index]}", 2)
        )
    if opinion.noise and values[order[0]] - values[order[1]] <= noise_margin(opinion):
        lines.append(f"The first two are too close to call: its noise is {_points(opinion.noise)} points.")
    return "\n".join(lines)
