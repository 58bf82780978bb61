import pytest

from tests.sdk.conftest import outbid_installed  # noqa: F401


@pytest.fixture(autouse=True)
def trusted_judge(tmp_path, monkeypatch):
    """The tests' judge keeps a diary beside itself."""
    monkeypatch.setenv("ARENA_TRUST", str(tmp_path))
