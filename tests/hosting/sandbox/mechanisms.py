"""Choosing a mechanism as a machine does: by whether its bubblewrap works."""

import pytest

from tests.fork_server import LANDLOCK_PATH, USUAL_PATH
from tests.support import needs

BOTH = [pytest.param(name, marks=needs(name)) for name in ("bubblewrap", "landlock")]


def path_for(mechanism):
    """A PATH on which the arena takes that mechanism."""
    return LANDLOCK_PATH if mechanism == "landlock" else USUAL_PATH
