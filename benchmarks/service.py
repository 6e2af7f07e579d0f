"""The service under load on loopback, beside the library's bulk rate. Run it on an idle machine."""

import asyncio
import json
import os
import random
import re
import subprocess
import sys
import time
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import cycle, islice

import numpy as np

import samesense
from samesense.cli.terminal import print_table
from samesense.evaluation.sts import sts_year
from samesense.models.compute import allowed_cores

CLIENTS = 32
# Far sooner than the second that Retry-After asks for, so shedding itself is under load.
RETRY_SECONDS = 0.1

Pair = tuple[str, str]


@dataclass
class Tally:
    seconds: float = 0
    statuses: Counter[int] = field(default_factory=Counter)
    waits: dict[int, list[float]] = field(default_factory=dict)
    megabytes: list[float] = field(default_factory=list)


class Connection:
    """The least of HTTP, since the clients share their cores with the service."""

    async def open(self, port: int) -> "Connection":
        self._reader, self._writer = await asyncio.open_connection("127.0.0.1", port)
        return self

    async def ask(self, line: str, data: object = None) -> tuple[int, bytes]:
        body = b"" if data is None else json.dumps(data).encode()
        head = f"{line} HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
        self._writer.write(f"{head}Content-Length: {len(body)}\r\n\r\n".encode() + body)
        answer = await self._reader.readuntil(b"\r\n\r\n")
        length = int(re.search(rb"content-length: (\d+)", answer)[1])
        return int(answer[9:12]), await self._reader.readexactly(length)

    def close(self) -> None:
        self._writer.close()


@contextmanager
def service(model: str) -> Iterator[int]:
    command = [sys.executable, "-m", "samesense", "serve", "--port", "0", "--model", model]
    environment = {**os.environ, "SAMESENSE_TOKEN": ""}
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment) as process:
        try:
            yield int(re.search(r"127\.0\.0\.1:(\d+)", process.stderr.readline())[1])
        finally:
            process.terminate()


async def load(
    port: int, clients: int, seconds: float, pairs: Iterator[Pair], tally: Tally, documents: bool
) -> None:
    """Each client sends a pair as soon as its last one is answered."""
    watcher, other, *connections = [await Connection().open(port) for _ in range(clients + 2)]
    start = time.perf_counter()

    async def client(connection: Connection) -> None:
        while (sent := time.perf_counter()) < start + seconds:
            status, _ = await connection.ask("POST /v1/score", {"pairs": [next(pairs)]})
            tally.statuses[status] += 1
            tally.waits.setdefault(status, []).append(time.perf_counter() - sent)
            if status != 200:
                await asyncio.sleep(RETRY_SECONDS)

    async def watch_memory() -> None:
        while True:
            _, metrics = await watcher.ask("GET /metrics")
            found = re.search(rb"^process_resident_memory_bytes (\S+)", metrics, re.M)
            tally.megabytes.append(float(found[1]) / 1e6 if found else float("nan"))
            await asyncio.sleep(0.5)

    async def explain_documents() -> None:
        while documents:
            a, b = map("\n\n".join, zip(*islice(pairs, 300), strict=True))
            assert (await other.ask("POST /v1/explain", {"a": a, "b": b}))[0] == 200

    beside = [asyncio.create_task(job) for job in (watch_memory(), explain_documents())]
    await asyncio.gather(*map(client, connections))
    tally.seconds += time.perf_counter() - start
    for task in beside:
        if not task.cancel():
            task.result()
    for connection in (watcher, other, *connections):
        connection.close()


def row(label: str, tally: Tally, bulk_rate: float) -> Sequence[str]:
    rate = tally.statuses[200] / tally.seconds
    percentiles = np.percentile(tally.waits[200], (50, 90, 99)) * 1000
    errors = tally.statuses.total() - tally.statuses[200] - tally.statuses[503]
    return (
        *(label, f"{rate:,.0f}", f"{rate / bulk_rate:.0%}", *(f"{ms:.0f}" for ms in percentiles)),
        *(f"{tally.statuses[503]:,}", str(errors), f"{max(tally.megabytes):.0f}"),
    )


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="default")
    parser.add_argument("--seconds", type=float, default=5, help="of each round; it runs 13")
    arguments = parser.parse_args()
    seconds, model = arguments.seconds, samesense.load(arguments.model)
    sample = [pair for year in range(2012, 2016) for each in sts_year(year) for pair in each.pairs]
    random.Random(0).shuffle(sample)
    pairs, bulk_pairs = cycle(sample), cycle(sample)
    model.score_pairs(sample[-64:])

    alone, usual, overload, beside = (Tally() for _ in range(4))
    bulk_done, bulk_seconds = 0, 0.0
    with service(arguments.model) as port:
        asyncio.run(load(port, 1, seconds, cycle(reversed(sample)), alone, False))
        # The two take turns, so that a slow spell of the machine falls on both.
        for _ in range(3):
            asyncio.run(load(port, CLIENTS, seconds, pairs, usual, False))
            start = time.perf_counter()
            while time.perf_counter() < start + seconds:
                bulk_done += len(model.score_pairs(islice(bulk_pairs, 256)))
            bulk_seconds += time.perf_counter() - start
        asyncio.run(load(port, 10 * CLIENTS, 5 * seconds, pairs, overload, False))
        asyncio.run(load(port, 1, seconds, pairs, beside, True))

    bulk_rate = bulk_done / bulk_seconds
    print(f"{arguments.model}, {allowed_cores()} cores. The library: {bulk_rate:,.0f} pairs/s")
    print_table(
        ("clients", "pairs/s", "of bulk", "p50 ms", "p90 ms", "p99 ms", "503", "errors", "peak MB"),
        [
            row("1", alone, bulk_rate),
            row(f"{CLIENTS}", usual, bulk_rate),
            row(f"{10 * CLIENTS}", overload, bulk_rate),
            row("1, beside documents", beside, bulk_rate),
        ],
    )
    fifths = (f"{max(part):.0f}" for part in np.array_split(overload.megabytes, 5))
    print(f"Memory in each fifth of the overload, MB: {', '.join(fifths)}")
    if shed := overload.waits.get(503):
        median, tail = np.percentile(shed, (50, 99)) * 1000
        print(f"A 503 took {median:.0f} ms (p99 {tail:.0f} ms)")


if __name__ == "__main__":
    main()
