import os
import sys

# `python -m` puts the current folder first, where a bot called random.py would hide the standard module.
if sys.path[0] == os.getcwd():  # noqa: PTH109
    sys.path.append(sys.path.pop(0))

from arena.cli import main

main()
