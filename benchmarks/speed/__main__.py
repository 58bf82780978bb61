"""Prints every figure of docs/performance.md against its target, and exits with 1 on a miss.

python -m benchmarks.speed [PART...]
"""

import sys
import tempfile
from pathlib import Path

from benchmarks.speed import scale, throughput
from benchmarks.speed.harness import Figure

PARTS = {
    "throughput": throughput.against_the_ceiling,
    "sandbox": throughput.in_the_sandbox,
    "greedy": throughput.cost_of_greedy,
    "starts": scale.process_starts,
    "slow": scale.one_slow_bot,
    "writer": scale.writer_rate,
    "million": scale.a_million_matches,
}


def main() -> None:
    if unknown := set(sys.argv[1:]) - set(PARTS):
        sys.exit(f"unknown part {', '.join(unknown)}; choose from {', '.join(PARTS)}")
    figures: list[Figure] = []
    for name in sys.argv[1:] or PARTS:
        with tempfile.TemporaryDirectory() as folder:
            for figure in PARTS[name](Path(folder)):
                figures.append(figure)
                print(figure, flush=True)
    sys.exit(any(figure.missed for figure in figures))


main()
