"""The server that a run starts beside itself."""

import psutil
import pytest
from browsing import Server
from harness import alive, puppet, wait_until

pytestmark = pytest.mark.once


def test_it_is_started_again_at_the_same_address_and_ends_with_the_run(desk):
    file = desk.write(engines=[puppet("a", "hang"), puppet("b")])
    site = Server(desk, "run", file, "--serve")

    def servers():
        return [p for p in psutil.Process(site.process.pid).children() if "serve" in p.cmdline()]

    assert site.status("/runs") == 200
    servers()[0].kill()
    assert site.status("/runs") == 200  # with the same token, and without a refused connection
    assert any("ended with code -9, and is started again" in line for line in site.process.stderr)
    (second,) = servers()
    site.process.kill()
    wait_until(lambda: not alive(second.pid), 10)
