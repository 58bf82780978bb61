"""Dice Girls: try each move in many imagined endings of the set, and take the best mean lead."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from itertools import permutations
from math import inf
from random import Random
from typing import Any

from arena.games.dice_girls import DiceGirls, choice_gain
from arena.games.dice_girls.cards import HAND_SIZE, TEAMS, without
from arena.games.dice_girls.planning import BLOCK, Luck, Plan, Planner, Team, neighbours, race, shaken
from arena.games.dice_girls.planning.planner import SET_WORK
from arena.sdk import Request

from .endgame import SEARCH_WORK, is_endgame, searched_endings
from .rivals import guess_teams, likest
from .teams import find_lineups, team_odds

TRIALS = 180  # For a move. A trial plays one set out.
MOST_WORK = 6  # For a move, in times that of its trials.
MOST_HEAVINESS = 5
# CPU seconds that leave room within the default limits. The usual work takes about half of them at most.
START_SECONDS, MOVE_SECONDS = 5.5, 0.6
CHOICES_TRIED = 6
ENDGAME_BLOCKS = 2  # Of trials for each action.
WORLDS = 24
# By the cards in hand, the work of each race between orders of play. The first cards have most to settle.
EFFORTS = {6: (1.8, 1.8), 5: (1.3, 1.0), 4: (1.0,), 3: (0.5,), 2: (0.2,)}
WIDE = 5  # Trials for each order. With fewer, only orders that differ in their first card are tried.


def make_strategy(hello: Mapping[str, Any]) -> Callable[[Request], Any]:
    return Expert(hello).choose


class Expert:
    """`effort` scales the search for teams and the trials of each move."""

    def __init__(self, hello: Mapping[str, Any], effort: float = 1.0) -> None:
        self.game = game = DiceGirls(hello["variant"], hello["players"], hello["options"], hello["setup"])
        self.planner = planner = Planner(game, START_SECONDS)
        self.luck = Luck(Random(0), game.players)
        self.lineups = find_lineups(planner, effort) if game.variant == "three-set" else []
        self.teams: Sequence[Team] = self.lineups[0] if self.lineups else ()
        self.models = list(dict.fromkeys(team for lineup in self.lineups for team in lineup))
        if self.teams:
            planner.allow_for([team.plan for team in self.teams])
        self.trials = int(TRIALS * effort * min(1.0, hello["move_time"]) / planner.heaviness)
        self._enough = inf
        planner.allow(inf)
        self._own_luck, self._shortened = Luck(Random(1), game.players), cache(self._shorten)

    def choose(self, request: Request) -> Any:
        decide = {
            "pick": self.pick,
            "team": self.team,
            "draft": self.draft,
            "play": self.play,
            "target": self.target,
        }
        self.planner.forget()  # So that the work is the same, whatever this process has played before.
        self._shortened.cache_clear()
        self.planner.allow(MOVE_SECONDS)
        self._enough = self.planner.work + MOST_WORK * self.trials * self.planner.heaviness * SET_WORK
        action = self.endgame(request) or decide[request.decision](request)
        self.planner.allow(inf)
        return action

    def tired(self) -> bool:
        """Whether this position's chains have taken far more work than the deck's usual ones."""
        return self.planner.work > self._enough or self.planner.late

    def endgame(self, request: Request) -> Any:
        """The best action by a search to the end of the set, if that is near."""
        if not is_endgame(request):
            return None
        effort = self.trials / TRIALS
        guesses = self.rival_teams(request, BLOCK * max(1, round(ENDGAME_BLOCKS * effort)))
        if not (endings := searched_endings(self.planner, self.luck, request, guesses, effort * SEARCH_WORK)):
            return None
        leads = [sum([ending.steady[0] for ending in found]) for found in endings]
        return request.legal[leads.index(max(leads))]

    def pick(self, request: Request) -> Any:
        """Any of the line-ups, its teams in any order, and any of their cards face up."""
        built, rng = [set(team) for team in request.view["teams"][request.seat]], request.rng
        filling = sum(map(len, built)) // HAND_SIZE

        def fit(teams: Sequence[Team]) -> int:
            return sum([len(cards & {*t.plan, t.spare}) for cards, t in zip(built, teams, strict=True)])

        # After a takeover or a slip, no line-up may fit whole.
        orders = [order for lineup in self.lineups for order in permutations(lineup)]
        teams = max(rng.sample(orders, len(orders)), key=fit)
        plan, spare = teams[filling]
        room = HAND_SIZE - len(built[filling])
        if wanted := [card for card in (*plan, spare) if {"card": card} in request.legal][:room]:
            return {"card": rng.choice(wanted)}
        later = {card for team in teams[filling + 1 :] for card in team.plan}
        return max(request.legal, key=lambda a: (a["card"] not in later, self.planner.worths[a["card"]]))

    def team(self, request: Request) -> Any:
        view, seat, rng = request.view, request.seat, request.rng
        own, rival = ([t for t in range(TEAMS) if t not in view["used"][s]] for s in (seat, 1 - seat))
        if not self.trials or len(request.legal) == 1:
            return rng.choice(request.legal)
        samples = self.trials // (2 * len(own) ** 2)
        guesses = self.rival_teams(request, BLOCK * round(samples / BLOCK) or max(1, samples))
        start = _start(rng)

        @cache
        def meeting(ours: int, theirs: int, starts: bool) -> float:
            plan, total = self.own_plan(view["teams"][seat][ours]), 0.0
            for sample, teams in enumerate(guesses, start):
                if self.planner.late:
                    break
                other = self.rival_plan(teams[theirs], (), sample, rng)
                total += self.planner.meeting(plan, other, starts, self.luck.rewind(sample))
            return total / len(guesses)

        odds = team_odds(
            own, rival, lambda ours, theirs, ahead: meeting(ours, theirs, (view["set"] + ahead) % 2 == seat)
        )
        return rng.choices(request.legal, [odds[own.index(action["team"])] for action in request.legal])[0]

    def draft(self, request: Request) -> Any:
        start, hands = _start(request.rng), self.drafted_hands(request)

        def trial(card: int, sample: int) -> float:
            plans = list(map(self.planner.plan, hands(card, sample)))
            return self.planner.final_lead(
                self.game.stage(), plans, request.seat, self.luck.rewind(start + sample)
            )

        best_first = sorted(_cards(request), key=self.planner.worths.__getitem__, reverse=True)
        return {"card": race(best_first, trial, self.trials, self.tired)}

    def drafted_hands(self, request: Request) -> Callable[[int, int], list[list[int]]]:
        """For a card taken now and a sample, every seat's hand once all have taken the best cards left."""
        view, rng, worths, players = request.view, request.rng, self.planner.worths, request.players
        gone = {*view["pack"], *(card for hand in view["hands"] for card in hand)}
        stock = [card for card in range(len(worths)) if card not in gone]
        snake = [*range(players), *reversed(range(players))]
        pickers = [(pack + number) % players for pack in range(3) for number in snake]
        pickers = pickers[sum(map(len, view["hands"])) :]

        def best_first(pack: Sequence[int]) -> list[int]:
            return sorted(pack, key=worths.__getitem__, reverse=True)

        @cache
        def later_packs(sample: int) -> list[int]:
            cards = rng.sample(stock, len(pickers) - len(view["pack"]))
            starts = range(0, len(cards), len(snake))
            return [card for first in starts for card in best_first(cards[first : first + len(snake)])]

        def drafted(card: int, sample: int) -> list[list[int]]:
            hands = [list(hand) for hand in view["hands"]]
            picks = [
                card,
                *(other for other in best_first(view["pack"]) if other != card),
                *later_packs(sample),
            ]
            for seat, pick in zip(pickers, picks, strict=True):
                hands[seat].append(pick)
            return hands

        return drafted

    def play(self, request: Request) -> Any:
        """The first card of the best order for the whole hand, found a change at a time."""
        hand, seat, legal = request.view["hand"], request.seat, _cards(request)
        stage, start = self.game.stage(request.view), _start(request.rng)
        imagined = self.imagined_plans(request)
        best = imagined(0)[seat]

        @cache
        def trial(plan: Plan, sample: int) -> float:
            plans = [*imagined(sample)]
            plans[seat] = plan
            return self.planner.final_lead(stage.clone(), plans, seat, self.luck.rewind(start + sample))

        for share in EFFORTS[len(hand)]:
            (spare,) = set(hand).difference(best)
            budget, options = int(share * self.trials), _openings(best, spare)
            if budget >= WIDE * len(near := neighbours(best, spare)):
                options = near
            best = race([plan for plan in options if plan[0] in legal], trial, budget, self.tired)
        return {"card": best[0]}

    def target(self, request: Request) -> Any:
        stage, start = self.game.stage(request.view), _start(request.rng)
        imagined = self.imagined_plans(request)
        usual = self.planner.choice(stage, imagined(0)[request.seat])
        actions = {stage.choice_of(action): action for action in request.legal}
        if not self.trials and usual in actions:
            return actions[usual]
        promising = sorted(actions, key=lambda choice: (choice != usual, -choice_gain(stage, choice)))

        def trial(choice: tuple[int, int], sample: int) -> float:
            after, luck = stage.clone(), self.luck.rewind(start + sample)
            after.choose(choice, luck)
            return self.planner.final_lead(after, imagined(sample), request.seat, luck)

        return actions[race(promising[:CHOICES_TRIED], trial, self.trials // 3, self.tired)]

    def plan_for(self, cards: Sequence[int]) -> Plan:
        """An order of play for all but one of these cards: a known team's, as far as they are like one."""
        model = likest(cards, self.models)
        if not model:
            return self.planner.plan(cards)
        plan = tuple([card for card in model.plan if card in cards])
        others = sorted(set(cards).difference(plan), key=lambda card: -self.planner.worths[card])
        if not others:
            return without(plan, [min(plan, key=self.planner.worths.__getitem__)])
        for card in others[:-1]:
            plan = self.planner.joined(plan, card)
        return plan

    def own_plan(self, hand: Sequence[int], played: Sequence[int] = ()) -> Plan:
        """What is left of the order of play of the team that these cards make."""
        left = tuple([card for card in self.plan_for([*played, *hand]) if card in hand])
        return self._shortened(tuple(played), left) if len(left) == len(hand) else left

    def _shorten(self, played: Plan, left: Plan) -> Plan:
        """The spare card was played, so another stays behind. One that is poor alone may be the finisher."""
        options = [without(left, [card]) for card in left]
        if len(options) == 1 or self.planner.heaviness > MOST_HEAVINESS:
            return options[0]

        def lead(rest: Plan) -> float:
            plan, planner = (*played, *rest), self.planner
            samples = (n for n in range(BLOCK) if not planner.late)
            return sum([planner.alone(plan, n % 2 == 0, self._own_luck.rewind(n)) for n in samples])

        return max(options, key=lead)

    def rival_plan(self, hand: Sequence[int], played: Sequence[int], world: int, rng: Random) -> Plan:
        """In one world of three, the usual order. In the others it is shaken, or plays the spare."""
        plan = self.own_plan(hand, played)
        if plan and world % 3 == 2:
            (spare,) = set(hand).difference(plan)
            plan = self.planner.swapped(plan, rng.choice(plan), spare)
        return shaken(plan, rng) if world % 3 == 1 else plan

    def rival_teams(self, request: Request, count: int) -> list[list[list[int]]]:
        shown = tuple(map(tuple, request.view["teams"][1 - request.seat]))
        return guess_teams(shown, self.planner, self.models, request.rng, count)

    def imagined_plans(self, request: Request) -> Callable[[int], list[Plan]]:
        """For each sample, every seat's plan in one world that fits the view."""
        view, seat = request.view, request.seat
        played = [[entry["card"] for entry in row] for row in view["table"]]
        own = self.own_plan(view["hand"], played[seat])
        if self.teams:
            teams = [teams[view["used"][1 - seat][-1]] for teams in self.rival_teams(request, WORLDS)]
            gone = played[1 - seat]
            hands = [[card for card in team if card not in gone] for team in teams]
            others = [self.rival_plan(hand, gone, world, request.rng) for world, hand in enumerate(hands)]
            return lambda sample: [others[sample % WORLDS], own] if seat else [own, others[sample % WORLDS]]

        @cache
        def plans(sample: int) -> list[Plan]:
            hands = self.game.imagine(request.decision, view, request.rng).view(None)["hands"]
            return [own if holder == seat else self.planner.plan(hand) for holder, hand in enumerate(hands)]

        return plans


def _cards(request: Request) -> list[int]:
    return [action["card"] for action in request.legal]


def _start(rng: Random) -> int:
    """The first of a decision's samples."""
    return BLOCK * rng.randrange(1 << 20)


def _openings(plan: Plan, spare: int) -> list[Plan]:
    """The plan, and others that start with another card or end with the spare."""
    rests = [without(plan, [card]) for card in plan]
    fronts = [(card, *rest) for card, rest in zip(plan, rests, strict=True)]
    others = [*fronts, (*plan[1:], plan[0]), (*plan[1:], spare), *((spare, *rest) for rest in rests)]
    return list(dict.fromkeys([plan, *others]))
