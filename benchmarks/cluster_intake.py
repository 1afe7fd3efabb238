"""How many games a second one client can take in from a Dask cluster.

A scheduler and two workers run on loopback. The workers are the bottleneck on one machine, so the
client's ceiling is taken from the CPU time that it spends on each game.
"""

import subprocess
import tempfile
import time
from pathlib import Path

import distributed
import psutil
from rig import ARENA, Rig

from arena.results.reader import reading


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as scratch,
        distributed.LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
        ) as cluster,
    ):
        rig = Rig(Path(scratch))
        rig.write(game="bridge", deals=10**6, engines=rig.instant_pair("legal"))
        command = [*ARENA, "run", "bench.yaml", "--cluster", cluster.scheduler_address]
        with subprocess.Popen(command, cwd=scratch, stdout=subprocess.DEVNULL) as client:
            samples = []
            for pause in (8, 20):
                time.sleep(pause)
                with reading(rig.folder / "results/bench") as reader:
                    samples.append(
                        (reader.count(), sum(psutil.Process(client.pid).cpu_times()[:2]))
                    )
            client.terminate()
    games, cpu = (later - earlier for earlier, later in zip(*samples))
    print(f"{games / 20:,.0f} games/s of 11 x 11 Hex were stored, from two workers")
    print(f"the client's ceiling: {games / cpu:,.0f} games per second of its CPU time")


if __name__ == "__main__":
    main()
