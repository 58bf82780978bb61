"""Choosing a mechanism as a machine does: by whether its bubblewrap works."""

import os

import pytest

from tests.support import needs

BOTH = [pytest.param(name, marks=needs(name)) for name in ("bubblewrap", "landlock")]


def path_for(mechanism, folder):
    """A PATH on which the arena takes that mechanism."""
    if mechanism != "landlock":
        return os.environ["PATH"]
    (folder / "refusing").mkdir(exist_ok=True)
    (folder / "refusing/bwrap").write_text("#!/bin/sh\necho 'no namespaces' >&2; exit 1\n")
    (folder / "refusing/bwrap").chmod(0o755)
    return f"{folder / 'refusing'}{os.pathsep}{os.environ['PATH']}"
