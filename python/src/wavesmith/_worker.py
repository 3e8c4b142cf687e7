"""The JVMs of this process: persistent workers, which start on first use and end with their standard input."""

import contextlib
import enum
import itertools
import json
import os
import subprocess
import tempfile
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from pathlib import Path
from typing import NamedTuple


class WavesmithError(Exception):
    """Bad input, or a toolchain that could not run. The message is what the command printed."""


class WavesmithWarning(UserWarning):
    """What a command printed although it succeeded."""


class Purpose(enum.Enum):
    """Each has a JVM of its own, with these options."""

    # For a compiler, the optimising JIT costs more than it gains until thousands of files have passed.
    TOOLS = "-XX:TieredStopAtLevel=1 -XX:Tier3BackEdgeThreshold=5000"
    EMULATOR = ""


class Answer(NamedTuple):
    status: int
    output: str


def launcher() -> Path:
    """The one that WAVESMITH names; else the wheel's own; else that of the checkout which this file is in."""
    if stated := os.environ.get("WAVESMITH"):
        return Path(stated).resolve()
    package = Path(__file__).resolve().parent
    bundled = package / "_toolchain"
    return (bundled if bundled.is_dir() else package.parents[2]) / "bin/wavesmith"


class _Worker:
    def __init__(self, jvm_options: str) -> None:
        self._lock = threading.Lock()
        self._numbers = itertools.count(1)
        self._unanswered: dict[int, Future[Answer]] = {}
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 - it lives as long as the worker
        self.failure: str | None = None
        # In a session of its own, Ctrl-C reaches it only as the cancellation of a request.
        self.process = subprocess.Popen(
            ["sh", launcher(), "--persistent_worker"],
            env=os.environ | {"WAVESMITH_JAVA_OPTS": f"{jvm_options} {os.environ.get('WAVESMITH_JAVA_OPTS', '')}"},
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            start_new_session=True,
        )
        threading.Thread(target=self._read_answers, name="wavesmith", daemon=True).start()

    def _read_answers(self) -> None:
        assert self.process.stdout
        with open(self.process.stdout.fileno(), "rb", closefd=False) as lines:
            for line in lines:
                # A JVM that crashes writes its report to standard output.
                with contextlib.suppress(ValueError, LookupError, TypeError):
                    answer = json.loads(line)
                    self._unanswered.pop(answer["requestId"]).set_result(Answer(answer["exitCode"], answer["output"]))
        status = self.process.wait()
        self._log.seek(0)
        with self._lock:
            self.failure = f"Wavesmith ended with status {status}\n{self._log.read().decode(errors='replace')}".strip()
            for future in self._unanswered.values():
                future.set_exception(WavesmithError(self.failure))
            self.close()

    def _send(self, **request: object) -> None:
        assert self.process.stdin
        rest = json.dumps(request).encode() + b"\n"
        # The reading thread reports a worker that has gone.
        with self._lock, contextlib.suppress(BrokenPipeError):
            if self.failure:
                raise WavesmithError(self.failure)
            while rest:
                rest = rest[self.process.stdin.write(rest) :]

    def ask(self, arguments: Sequence[str], folder: Path) -> Answer:
        future: Future[Answer] = Future()
        with self._lock:
            number = next(self._numbers)
            self._unanswered[number] = future
        self._send(arguments=arguments, requestId=number, sandboxDir=str(folder))
        try:
            return future.result()
        finally:
            if not future.done():
                self._send(requestId=number, cancel=True)

    def close(self) -> None:
        for stream in (self.process.stdin, self.process.stdout, self._log):
            if stream:
                stream.close()


_starting = threading.Lock()
_workers: dict[Purpose, _Worker] = {}


def worker(purpose: Purpose = Purpose.TOOLS) -> _Worker:
    """Starts the JVM if there is none, without waiting for it."""
    with _starting:
        if purpose not in _workers or _workers[purpose].failure:
            _workers[purpose] = _Worker(purpose.value)
        return _workers[purpose]


def _forget_parents_workers() -> None:
    global _starting
    _starting = threading.Lock()
    while _workers:
        _workers.popitem()[1].close()


os.register_at_fork(after_in_child=_forget_parents_workers)


@contextlib.contextmanager
def scratch() -> Iterator[Path]:
    """A folder for one request's files."""
    with tempfile.TemporaryDirectory(prefix="wavesmith-", ignore_cleanup_errors=True) as folder:
        yield Path(folder).absolute()
