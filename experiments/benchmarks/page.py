"""Times the answers of `cddgen serve` over loopback: to one client, and to twenty at once."""

import argparse
import contextlib
import http.client
import json
import re
import signal
import subprocess
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from experiments.benchmarks.advice_reading import labelled_profiles
from experiments.benchmarks.measure import CDDGEN

CLIENTS = 20


@contextlib.contextmanager
def served(arguments: Sequence[str]) -> Iterator[int]:
    """Gives the port."""
    command = [*CDDGEN, "serve", *arguments, "--port=0", "--no-browser"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        assert server.stderr is not None
        try:
            messages = ""
            for line in server.stderr:
                messages += line
                if found := re.search(r"http://127\.0\.0\.1:(\d+)/", line):
                    yield int(found[1])
                    return
            raise RuntimeError(f"The server did not start:\n{messages}")
        finally:
            server.send_signal(signal.SIGINT)


class Client:
    """It keeps its connection open, as a browser does."""

    def __init__(self, port: int) -> None:
        self.connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
        self.seconds: list[float] = []
        self.errors = 0

    def ask(self, path: str, body: dict | None = None) -> dict:
        """A failure gives an empty answer."""
        method, content = ("GET", None) if body is None else ("POST", json.dumps(body).encode())
        start = time.perf_counter()
        try:
            self.connection.request(method, path, content, {"Content-Type": "application/json"})
            response = self.connection.getresponse()
            answer = response.read()
            is_fine = response.status == 200
        except OSError, http.client.HTTPException:
            self.connection.close()
            is_fine = False
        self.seconds.append(time.perf_counter() - start)
        self.errors += not is_fine
        return json.loads(answer) if is_fine else {}

    def advise(self, texts: Sequence[str]) -> list[dict]:
        """For each text: the first answer, another profession picked, and a skill ticked."""
        answers = []
        for text in texts:
            first = self.ask("/api/advice", {"text": text})
            goal = first["professions"][-1]["name"] if first.get("professions") else ""
            second = self.ask("/api/advice", {"text": text, "goal": goal})
            ticked = second.get("companions", [])[:1]
            answers.append(self.ask("/api/advice", {"text": text, "goal": goal, "ticked": ticked}))
        return answers


def report(clients: Sequence[Client], seconds: float, **more: object) -> None:
    times = 1000 * np.concatenate([client.seconds for client in clients])
    median, p95, most = np.percentile(times, [50, 95, 100]).round(1).tolist()
    row = {
        "clients": len(clients),
        "answers": len(times),
        "errors": sum(client.errors for client in clients),
        "median_ms": median,
        "p95_ms": p95,
        "most_ms": most,
        "answers_a_second": round(len(times) / seconds),
    }
    print(json.dumps(row | more), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("serve", nargs=argparse.REMAINDER, help="MODEL, and options of `serve`")
    texts = [own["text"] for half in ("tuning", "held_out") for own in labelled_profiles(half)]

    start = time.perf_counter()
    with served(parser.parse_args().serve) as port:
        listening = time.perf_counter() - start
        watcher = Client(port)
        while not (about := watcher.ask("/api/model"))["prepared"]:
            time.sleep(0.2)
        seconds = {"listening_s": listening, "prepared_s": time.perf_counter() - start}
        sizes = {name: about[name] for name in ("skills", "professions")}
        print(json.dumps(sizes | {name: round(own, 1) for name, own in seconds.items()}))

        start, lone = time.perf_counter(), Client(port)
        expected = lone.advise(texts)
        report([lone], time.perf_counter() - start)

        # Each client takes a fifth of the profiles, and must get what the lone client got.
        start, clients = time.perf_counter(), [Client(port) for _ in range(CLIENTS)]
        shares = [slice(n % 5, None, 5) for n in range(CLIENTS)]
        with ThreadPoolExecutor(CLIENTS) as pool:
            answers = list(pool.map(Client.advise, clients, [texts[own] for own in shares]))
        differing = sum(own != expected[share] for own, share in zip(answers, shares, strict=True))
        report(clients, time.perf_counter() - start, clients_with_other_answers=differing)


if __name__ == "__main__":
    main()
