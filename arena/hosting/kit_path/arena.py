"""Stands in for the package in a bot's own Python. Its folder, on PYTHONPATH, brings in nothing else."""

import os
import sys
from importlib.util import module_from_spec, spec_from_file_location

_spec = spec_from_file_location("arena", os.path.normpath(__file__ + "/../../../__init__.py"))
assert _spec and _spec.loader
sys.modules["arena"] = module_from_spec(_spec)
_spec.loader.exec_module(sys.modules["arena"])
if __name__ == "__main__":
    from runpy import run_module

    run_module("arena", run_name="__main__")
