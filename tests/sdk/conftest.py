from importlib.metadata import EntryPoint

import pytest

from arena.games import registry


@pytest.fixture(autouse=True)
def outbid_installed(monkeypatch):
    point = EntryPoint("outbid", "examples.outbid.outbid:Outbid", registry.ENTRY_POINT_GROUP)
    points = {**registry._entry_points(), "outbid": point}
    monkeypatch.setattr(registry, "_entry_points", lambda: points)
