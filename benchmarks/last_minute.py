"""A whole class hands in by link within the last minute, while the ladder plays on a tight clock.

A quarter hand in C, which must be compiled, and the others a zip file with Python and some data.
"""

import argparse
import csv
import http.client
import io
import random
import signal
import statistics
import subprocess
import tempfile
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import urlsplit

import psutil
from rig import ARENA

import arena
from arena.contest.links import LINKS
from arena.results.reader import reading
from arena.results.schema import FILE_NAME

STARTERS = Path(__file__).parents[1] / "engines"
CONTEST = """\
game: bridge
options: {{size: 5}}
format: ladder
ladder: {{games: 4}}
time: {{move: 0.1}}
roster: class.csv
uploads: {{until: {until}}}
engines: [random, greedy]
"""
_START_S = 15  # for the arena to start, before the last minute begins


def form_of(student: int, data: bytes) -> bytes:
    if student % 4 == 0:
        name, parts = "bot.c", [(STARTERS / "c/bot.c").read_bytes(), b"// %d\n" % student]
    else:
        with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
            archive.writestr("bot.py", (STARTERS / "python/bot.py").read_text() + f"# {student}\n")
            archive.writestr("weights.bin", data)
        name, parts = "bot.zip", [packed.getvalue()]
    head = f'--edge\r\nContent-Disposition: form-data; name="file"; filename="{name}"\r\n\r\n'
    return b"".join([head.encode(), *parts, b"\r\n--edge--\r\n"])


def ask(address: str, link: str, form: bytes | None = None) -> tuple[int, float]:
    """The answer's status, and the seconds until it came."""
    started, connection = time.monotonic(), http.client.HTTPConnection(address, timeout=120)
    headers = {"content-type": "multipart/form-data; boundary=edge"} if form else {}
    connection.request("POST" if form else "GET", link, form, headers)
    response = connection.getresponse()
    response.read()
    connection.close()
    return response.status, time.monotonic() - started


def has_played_out(folder: Path, students: int) -> bool:
    with reading(folder) as reader:
        names = {engine.name for engine in reader.manifest.engines}
        seated = {name for _, table, _, _ in reader.table_progress() for name in table}
    return len(names) == students + 2 and names == seated


def measure(
    process: subprocess.Popen[str], folder: Path, until: float, span: float, megabytes: float
) -> None:
    assert process.stdout
    address = urlsplit(process.stdout.readline().split()[2]).netloc
    while not ((folder / LINKS).exists() and (folder / FILE_NAME).exists()):
        time.sleep(0.2)
    listed = subprocess.check_output([*ARENA, "feedback", str(folder), "--links"], text=True)
    links = [row["link"] for row in csv.DictReader(io.StringIO(listed))]
    (server,) = [p for p in psutil.Process(process.pid).children() if "serve" in p.cmdline()]
    ask(address, links[0])
    before = peak = server.memory_info().rss
    data = random.Random(1).randbytes(int(megabytes * 2**20))

    def hand_in(student: int) -> tuple[int, float]:
        # Half are spread over the minute, and half come together just before its end.
        early = 3 + (span - 3) * student / len(links) * (student % 2)
        form = form_of(student, data)
        time.sleep(max(0, until - early - time.time()))
        return ask(address, links[student], form)

    with ThreadPoolExecutor(len(links)) as pool:
        sent = [pool.submit(hand_in, student) for student in range(len(links))]
        while not all(one.done() for one in sent):
            peak = max(peak, server.memory_info().rss)
            time.sleep(0.05)
    statuses, waits = zip(*(one.result() for one in sent))
    taken = statuses.count(200)
    print(f"{taken} of {len(links)} hand-ins were taken")
    print(f"a receipt took {statistics.median(waits):.2f} s, and at most {max(waits):.2f} s")
    print(f"the server's memory went from {before / 2**20:.0f} MB to {peak / 2**20:.0f} MB at most")
    while not has_played_out(folder, taken) and time.time() < until + 600:
        time.sleep(2)
    print(f"all had played {time.time() - until:.0f} s after the deadline")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=100)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--megabytes", type=float, default=5, help="of data in each zip file")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        desk, until = Path(scratch), time.time() + _START_S + given.seconds
        deadline = datetime.fromtimestamp(until, UTC).isoformat()
        (desk / "class.csv").write_text("id\n" + "".join(f"s{n}\n" for n in range(given.students)))
        (desk / "bench.yaml").write_text(CONTEST.format(until=f'"{deadline}"'))
        words = ["run", "bench.yaml", "--watch", "--serve", "--host", "127.0.0.2", "--port", "0"]
        pipe, nowhere = subprocess.PIPE, subprocess.DEVNULL
        with subprocess.Popen(
            [*ARENA, *words], cwd=desk, stdout=pipe, stderr=nowhere, text=True
        ) as process:
            try:
                measure(process, desk / "results/bench", until, given.seconds, given.megabytes)
            finally:
                process.send_signal(signal.SIGINT)
                process.communicate()
        run = arena.load(desk / "results/bench")
        left_out = sum(bool(engine.excluded) for engine in run.stored.engines)
        print(f"{len(run.games)} games, {len(run.forfeits)} forfeits, {left_out} entries left out")


if __name__ == "__main__":
    main()
