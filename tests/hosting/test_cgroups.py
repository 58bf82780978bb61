import errno
from pathlib import Path

import pytest

from arena.hosting.process.containment.cgroups import Cgroup


def test_a_cgroup_that_is_removed_as_it_is_read_has_no_members(tmp_path, monkeypatch):
    cgroup, codes = Cgroup(tmp_path / "bot"), iter([errno.ENODEV, errno.EMFILE])

    def fail(_):
        raise OSError(next(codes), "refused")

    monkeypatch.setattr(Path, "read_text", fail)
    assert cgroup.members() == []
    with pytest.raises(OSError, match="refused"):
        cgroup.members()
