"""Do the intervals and compare's verdicts hold, and are they no wider than they must be?

    python -m benchmarks.coverage [SECTION ...] [--seed N] [--effort FACTOR]

Prints each figure, its Monte Carlo standard error and its target, and exits 1 if any misses.
"""

import argparse
import sys
import time

from benchmarks.coverage.duels import compare_figures, pair_figures
from benchmarks.coverage.leads import lead_figures
from benchmarks.coverage.real import real_figures
from benchmarks.coverage.runs import run_figures
from benchmarks.coverage.simulated import against_figures, fresh_figures, shared_figures

SECTIONS = {
    "pairs": pair_figures,
    "fresh": fresh_figures,
    "against": against_figures,
    "shared": shared_figures,
    "real": real_figures,
    "runs": run_figures,
    "compare": compare_figures,
    "lead": lead_figures,
}


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument(
        "sections", nargs="*", metavar="SECTION", help=f"{', '.join(SECTIONS)} (default: all)"
    )
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--effort", type=float, default=1.0, help="scales the number of runs")
    arguments = parser.parse_args()
    if unknown := set(arguments.sections) - SECTIONS.keys():
        parser.error(f"no section {min(unknown)}; choose from {', '.join(SECTIONS)}")
    if not 0.01 <= arguments.effort <= 100 or arguments.seed < 0:
        parser.error("--effort goes from 0.01 to 100, and --seed from 0")
    misses = 0
    for section in arguments.sections or SECTIONS:
        print(f"\n{section}")
        for figure in SECTIONS[section](arguments.seed, arguments.effort):
            print(figure, flush=True)
            misses += not figure.met
    print(f"\n{misses} missed, in {time.process_time():.0f} s of CPU")
    return 1 if misses else 0


if __name__ == "__main__":
    sys.exit(main())
