"""Prints the figures of README.md against their targets, and exits with 1 on a miss.

python -m benchmarks.speed [PART...]
"""

import sys
import tempfile
from pathlib import Path

from benchmarks.speed import lasting, sandbox, scale, throughput
from benchmarks.speed.harness import Figure

PARTS = {
    "throughput": throughput.against_the_ceiling,
    "lasting": lasting.in_a_large_field,
    "sandbox": sandbox.against_trust,
    "cores": throughput.on_one_core,
    "greedy": throughput.cost_of_greedy,
    "slow": scale.one_slow_bot,
    "writer": scale.writer_rate,
    "million": scale.a_million_matches,
}
ON_REQUEST = ("greedy", "slow", "million")  # Together they take about twenty minutes.


def main() -> None:
    if unknown := set(sys.argv[1:]) - set(PARTS):
        sys.exit(f"unknown part {', '.join(unknown)}; choose from {', '.join(PARTS)}")
    figures: list[Figure] = []
    for name in sys.argv[1:] or [name for name in PARTS if name not in ON_REQUEST]:
        with tempfile.TemporaryDirectory() as folder:
            for figure in PARTS[name](Path(folder)):
                figures.append(figure)
                print(figure, flush=True)
    sys.exit(any(figure.missed for figure in figures))


main()
