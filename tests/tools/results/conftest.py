import pytest

from tests.tools.results.course import open_course


@pytest.fixture
def course():
    with open_course() as opened:
        yield opened
