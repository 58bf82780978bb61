"""The ceiling: one blocking referee a core, with the standard `json` and no rules, clocks or storage."""

import json
import multiprocessing
import subprocess
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from itertools import cycle, islice
from multiprocessing.queues import SimpleQueue
from multiprocessing.synchronize import Barrier
from pathlib import Path
from time import perf_counter
from typing import Any

Recorded = tuple[int, dict[str, Any]]  # A seat, and a request that it was sent.


def ceiling(requests: Sequence[Recorded], bots: Sequence[Path], decisions: int, cores: int) -> float:
    """Decisions a second. Unlike the arena, it is not charged for starting up."""
    context = multiprocessing.get_context("fork")
    barrier = context.Barrier(cores)
    rates: SimpleQueue[float] = context.SimpleQueue()
    arguments = (requests, bots, decisions // cores, barrier, rates)
    referees = [context.Process(target=_referee, args=arguments) for _ in range(cores)]
    for referee in referees:
        referee.start()
    for referee in referees:
        referee.join()
        if referee.exitcode:
            sys.exit("a referee of the ceiling failed")
    return sum(rates.get() for _ in referees)


def _referee(
    requests: Sequence[Recorded],
    bots: Sequence[Path],
    decisions: int,
    barrier: Barrier,
    rates: "SimpleQueue[float]",
) -> None:
    with ExitStack() as stack:
        pipes = []
        for bot in bots:
            process = subprocess.Popen(
                [sys.executable, "-E", bot], stdin=subprocess.PIPE, stdout=subprocess.PIPE
            )
            stack.enter_context(process)
            assert process.stdin and process.stdout
            pipes.append((process.stdin, process.stdout))
            process.stdin.write(b'{"type":"hello"}\n')
            process.stdin.flush()
            process.stdout.readline()
        barrier.wait()
        began = perf_counter()
        for seat, request in islice(cycle(requests), decisions):
            to_bot, from_bot = pipes[seat]
            to_bot.write(json.dumps(request).encode() + b"\n")
            to_bot.flush()
            json.loads(from_bot.readline())
        rates.put(decisions / (perf_counter() - began))
