"""A built copy reaches a cluster's host as it is."""

import os
import subprocess

import pytest

from arena.workers.cluster_node import pack, unpack

pytestmark = pytest.mark.once


def test_empty_folders_links_and_modes_arrive(tmp_path):
    here, there = tmp_path / "here", tmp_path / "there"
    here.mkdir()
    line = (
        "mkdir empty v1 && echo hi > v1/bot && chmod 4777 v1/bot && ln v1/bot twin && "
        "ln -s v1 current && ln -s $(pwd -P)/twin v1/absolute && ln -s /bin/sh sh && ln -s no lost"
    )
    subprocess.run(line, shell=True, cwd=here, check=True)
    unpack(pack(str(here)), there)
    assert list((there / "empty").iterdir()) == []
    links = [os.readlink(there / name) for name in ("current", "v1/absolute", "sh", "lost")]
    assert links == ["v1", "../twin", "/bin/sh", "no"]
    assert (there / "current/absolute").read_text() == "hi\n"
    assert (there / "v1/bot").stat().st_mode & 0o7777 == 0o755
