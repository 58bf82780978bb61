"""A review, for the terminal and as rows. Costs are told as percentages of a win, and never as points."""

import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any

from rich.cells import cell_len, set_cell_size

from arena.core import Game
from arena.core.referee import Question
from arena.core.text import counted, printable
from arena.hosting.wire.messages import Opinion
from arena.records.matches import Entrant, labels_of
from arena.tools.review import BotReview, JudgedDecision, MatchReview, MistakeGroup, Review
from arena.tools.review.costs import ranking
from arena.tools.review.groups import group_mistakes
from arena.views.formats import Row
from arena.views.matches import heading, note_text, result_line
from arena.views.text import WIDTH, grid, percent, span, wrapped

_MOST_SUSPECTS = 3
_MOST_TOLD = 10
_MOST_SLIPS = 5
_BLUNDER = 0.1
_VISIBLE = 0.0005  # Less would read as 0.0%.

Names = Mapping[tuple[str, str], str]  # For people, by bot and version.


def decision_row(decision: JudgedDecision) -> Row:
    return {**asdict(decision), "chance": decision.chance, "reference": decision.reference}


def review_object(review: Review) -> dict[str, Any]:
    return {
        "decisions": [decision_row(decision) for decision in review.decisions],
        "bots": [_bot_row(row) for row in review.bots],
        "groups": [
            {**vars(group), "decisions": [each.reference for each in group.decisions]}
            for group in review.groups
        ],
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
    match, names = review.match, review.match.names
    title = f"Match {match.id}" if db_flag is not None else "Review"
    parts = [heading(f"{title}: {match.table.title}\nJudged by {review.judge}", names)]
    if review.decisions:
        parts += [*_what_to_change([review], _names([review]), db_flag, "Mistakes"), _course(review)]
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
        title, names = "Mistakes", _names(matches)
        if latest_only and len(rows) > 1:
            latest = matches[-1].match.entrants[matches[-1].judged[0]]
            matches = [
                replace(each, decisions=[own for own in each.decisions if (own.bot, own.version) == latest])
                for each in matches
            ]
            title += f" of {names[latest.name, latest.version]}, which played last"
        parts.append(wrapped(f"{rows[0].table.title}\nJudged by {rows[0].judge}"))
        parts += [*_what_to_change(matches, names, db_flag, title), *_costs(rows, names)]
        parts += _noise([own for each in matches for own in each.decisions])
    return "\n\n".join(parts)


def worth_text(values: Sequence[float], leads: Sequence[float] | None, action: int) -> str:
    return percent(values[action]) + (f", lead {_signed(leads[action])}" if leads else "")


def group_text(group: MistakeGroup) -> str:
    """What was played rather than what, how often, and at what cost."""
    first, times = group.decisions[0], len(group.decisions)
    cost = f"{percent(group.cost)} of a win" if group.lead_cost is None else f"{group.lead_cost:.1f} of lead"
    what = f"{group.played} rather than {group.better}"
    if group.played == group.better:
        what = f"{group.played}, but not the best of that kind"
    return f"{first.decision}: {what}: " + (
        f"{times:,} times, {cost} in all" if times > 1 else f"once, {cost}"
    )


def _names(reviews: Sequence[MatchReview]) -> Names:
    entrants = [each.match.entrants[seat] for each in reviews for seat in each.judged]
    labels = {entrant: label for each in reviews for entrant, label in (each.match.labels or {}).items()}
    return dict(zip(entrants, labels_of(entrants, labels), strict=True))


def _signed(number: float) -> str:
    return f"{round(number, 1) + 0.0:+.1f}"  # Adding 0 turns -0.0 into 0.0.


def _in_percent(share: float) -> str:
    return f"{100 * share:.1f}"


def _course(review: MatchReview) -> str:
    what = "Chance to win" if review.match.table.players == 2 else "Expected share of the points"
    seats = "".join(f"{f'seat {seat}':>7}" for seat in review.judged)
    leading = any(each.lead_cost is not None for each in review.decisions)
    lines = [f"{what} after each decision, from what its seat knew:"]
    lines.append(f"{'':6}{seats}{'   lead' * leading}   cost    played")
    for each in review.decisions:
        chances = "".join(f"{f'{each.chance:.0%}' * (seat == each.seat):>7}" for seat in review.judged)
        lead = f"{_signed(each.leads[each.choice]) if each.leads else '':>7}" * leading
        cost = percent(each.cost) if each.cost >= _VISIBLE else ""
        mark = "?" * each.mistake * (2 if each.cost >= _BLUNDER else 1)
        start = f"{f'{each.seat}:{each.request_id}':<6}{chances}{lead}{cost:>7} {mark:<2} "
        lines.append(start + _cut(each.played, WIDTH - len(start)))
    return "\n".join(lines)


def _cut(text: str, width: int) -> str:
    text = printable(text)
    return text if cell_len(text) <= width else set_cell_size(text, max(width - 3, 0)).rstrip() + "..."


def _what_to_change(
    reviews: Sequence[MatchReview], names: Names, db_flag: str | None, title: str
) -> list[str]:
    decisions, groups = [each for review in reviews for each in review.decisions], group_mistakes(reviews)
    mistakes = [group for group in groups if group.lead_cost is None]
    parts = [
        _listed(f"{title}, costliest first", mistakes, _MOST_TOLD, names, db_flag)
        if mistakes
        else "No mistake: every cost is under 2% of a win, or within the judge's noise."
    ]
    # Where the noise is large, the move that lost the match may lie within it.
    least = max(_BLUNDER, mistakes[_MOST_TOLD - 1].cost if len(mistakes) >= _MOST_TOLD else 0)
    doubtful = (each for each in decisions if not each.mistake and each.cost >= least)
    if suspects := sorted(doubtful, key=lambda each: -each.cost)[:_MOST_SUSPECTS]:
        lines = [
            _example(f"{number:>2}. {names[each.bot, each.version]},", each, db_flag)
            for number, each in enumerate(suspects, 1)
        ]
        parts.append("\n".join(["Costly, but within the judge's noise:", *lines]))
    if slips := groups[len(mistakes) :]:
        title = "Lead given up in a match all but decided, in the game's own points"
        parts.append(_listed(title, slips, _MOST_SLIPS, names, db_flag))
    return parts + _advice(decisions, names)


def _listed(title: str, groups: Sequence[MistakeGroup], most: int, names: Names, db_flag: str | None) -> str:
    lines = [wrapped(title + f" ({most} of {len(groups):,} kinds)" * (len(groups) > most) + ":")]
    for number, group in enumerate(groups[:most], 1):
        told = f"{names[group.bot, group.version]}, {group_text(group)}"
        lines.append(f"{number:>2}. " + wrapped(told, 4).lstrip())
        lines.append(
            _example("    Worst at" if group.decisions[1:] else "    At", group.decisions[0], db_flag)
        )
    return "\n".join(lines)


def _example(start: str, each: JudgedDecision, db_flag: str | None) -> str:
    cost = f"cost {percent(each.cost)} of a win" + f", noise {percent(each.noise)}" * (each.noise >= _VISIBLE)
    if each.lead_cost is not None:
        cost = f"cost {each.lead_cost:.1f} of lead"
    lines = [
        wrapped(f"{start} {each.seat}:{each.request_id}: {cost}"),
        wrapped(f"played: {each.played} ({worth_text(each.values, each.leads, each.choice)})", 4),
        *([note_text(each.note, 6)] if each.note else []),
        wrapped(f"best:   {each.better} ({worth_text(each.values, each.leads, each.best)})", 4),
    ]
    return "\n".join(lines if db_flag is None else [*lines, f"    arena replay {each.reference}{db_flag}"])


def _advice(decisions: Sequence[JudgedDecision], names: Names) -> list[str]:
    """Of many matches, each bot's latest in which the judge had any."""
    advised = [each for each in decisions if each.advice]
    latest = {(each.bot, each.version): each.match for each in advised}
    return [
        wrapped(f"The judge's advice to {names[each.bot, each.version]}, at {each.reference}:")
        + "\n"
        + note_text(each.advice)
        for each in advised
        if each.match == latest[each.bot, each.version]
    ]


def _luck_and_play(review: MatchReview, names: Sequence[str]) -> str:
    columns = {"own play": "play", "rivals' play": "rivals", "forfeits": "forfeits", "luck": "luck"}
    if not review.match.faults:
        del columns["forfeits"]
    rows = (
        (
            *(names[account.seat], "50.0"),
            *(_signed(100 * getattr(account, name)) for name in columns.values()),
            _in_percent(account.result),
        )
        for account in review.seats
    )
    table = grid(("bot", "start", *columns, "result"), rows, left=["bot"])
    note = "Luck is what is left: the deal, the seat, and whatever the judge misjudged."
    if review.match.faults and review.match.table.players > 2:
        note += "\nNo seat hears of a forfeit, so the judge took the offender to be still playing."
    return f"Luck and play, in % of a win:\n{table}\n{note}"


def _costs(rows: Sequence[BotReview], by_entrant: Names) -> list[str]:
    names = [by_entrant[row.bot, row.version] for row in rows]
    totals = (
        (
            name,
            row.matches,
            _in_percent(row.cost_per_match),
            span(row.interval),
            _in_percent(row.net_cost_per_match),
        )
        for name, row in zip(names, rows, strict=True)
    )
    kinds = (
        (name, kind, _in_percent(cost), f"{row.decisions[kind]:,}", f"{row.mistakes[kind]:,}")
        for name, row in zip(names, rows, strict=True)
        for kind, cost in row.by_decision.items()
    )
    return [
        "Given up in a match, in % of a win:\n"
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
        f"The judge's noise averaged {percent(typical)} of a win a decision, and accounts for about "
        f"{share:.0%} of the costs. A mistake must cost two to four times the noise."
    )
    return [textwrap.fill(text, WIDTH)]


def decision_text(
    game: Game, question: Question, choice: int | None, verdict: tuple[Entrant, Opinion] | None
) -> str:
    """One decision's actions, with the one that was played. A judge's values put the best first."""
    order, lines = list(range(len(question.legal))), []
    opinion = verdict[1] if verdict and len(verdict[1].values) == len(order) else None
    if verdict and opinion:
        noise = f", with a noise of {percent(opinion.noise)}" * (opinion.noise >= _VISIBLE)
        lines.append(wrapped(f"As {verdict[0]} values the actions{noise}:"))
        order = ranking(opinion)
    shown = [index for place, index in enumerate(order) if place < _MOST_TOLD or index == choice]
    worths = [f"{worth_text(opinion.values, opinion.leads, index)}  " if opinion else "" for index in shown]
    for index, worth in zip(shown, worths, strict=True):
        start = f"  {'played' * (index == choice):<6} {index:>3}  {worth:>{max(map(len, worths))}}"
        words = game.describe_action(question.decision, question.legal[index], question.view)
        lines.append(start + wrapped(words, len(start)).lstrip())
    if len(shown) < len(order):
        lines.append(f"  and {counted(len(order) - len(shown), 'other action')}")
    return "\n".join(lines)
