import multiprocessing
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib import metadata
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from numpy.typing import NDArray

import wavesmith
from wavesmith import _worker

SAXPY = Path(__file__).parents[2] / "examples/saxpy.ll"
ENDLESS = "define amdgpu_kernel void @spin() {\n br label %again\nagain:\n br label %again\n}"


@pytest.fixture(scope="module")
def code() -> bytes:
    return wavesmith.compile(SAXPY, "gfx1100")


def saxpy(code: bytes, x: NDArray[Any], y: NDArray[Any], count: int = 4) -> wavesmith.RunResult:
    return wavesmith.run(code, np.int32(count), np.float32(2), x, y, grid=2, block=4)


def test_the_package_and_the_toolchain_have_one_version() -> None:
    assert wavesmith.version() == metadata.version("wavesmith")


def test_a_kernel_changes_its_arrays_in_place(code: bytes) -> None:
    y = np.ones(4, np.float32)
    result = saxpy(code, np.arange(4, dtype=np.float32), y)
    assert y.tolist() == [1, 3, 5, 7]
    assert result.statistics["workgroups"] == 2


def test_text_goes_round(code: bytes) -> None:
    assert wavesmith.assemble(wavesmith.compile_to_assembly(SAXPY.read_text(), "gfx1100")) == code
    assert "global_store_b32" in wavesmith.disassemble(code)
    again = wavesmith.assemble(wavesmith.disassemble(code, reassemblable=True))
    assert wavesmith.disassemble(again) == wavesmith.disassemble(code)


def test_one_array_may_be_two_arguments(code: bytes) -> None:
    x = np.arange(4, dtype=np.float32)
    saxpy(code, x, x[:])
    assert x.tolist() == [0, 3, 6, 9]


def test_views_that_overlap_share_their_memory(code: bytes) -> None:
    whole = np.arange(8, dtype=np.float32)
    saxpy(code, whole[1:], whole[5:], count=3)
    assert whole.tolist() == [0, 1, 2, 3, 4, 7, 10, 13]


def test_a_write_to_a_read_only_array_is_an_error(code: bytes) -> None:
    fixed = np.ones(4, np.float32)
    fixed.flags.writeable = False
    saxpy(code, fixed, np.ones(4, np.float32))
    with pytest.raises(ValueError, match="'argument3', which is read-only"):
        saxpy(code, np.ones(4, np.float32), fixed)


def test_a_fault_is_raised_and_changes_nothing(code: bytes) -> None:
    y = np.ones(4, np.float32)
    with pytest.raises(wavesmith.KernelError) as raised:
        saxpy(code, np.ones(4, np.float32), y, count=5)
    assert [finding.kind for finding in raised.value.findings] == ["global-out-of-bounds"]
    assert y.tolist() == [1, 1, 1, 1]


def test_empty_arrays(code: bytes) -> None:
    assert saxpy(code, np.ones(0, np.float32), np.ones((0, 3), np.float32), count=0).output == ""


def test_a_number_without_a_type_is_refused(code: bytes) -> None:
    with pytest.raises(TypeError, match="give it a type"):
        wavesmith.run(code, 4, 2, None, None, grid=1, block=1)  # type: ignore[arg-type]


def test_errors_and_warnings_carry_the_message() -> None:
    with pytest.raises(wavesmith.WavesmithError, match=r"input\.ll:2:1: error: "):
        wavesmith.compile("\nnonsense", "gfx900")
    with pytest.warns(wavesmith.WavesmithWarning, match="careful"):
        wavesmith.assemble('.warning "careful"', "gfx900", output="obj")


@pytest.mark.filterwarnings("ignore:.*use of fork")
def test_threads_and_forked_processes_get_their_own_answers() -> None:
    processors = ["gfx900", "gfx942", "gfx1030", "gfx1200"] * 2
    with ThreadPoolExecutor(8) as threads:
        texts = list(threads.map(lambda processor: wavesmith.compile_to_assembly(SAXPY, processor), processors))
    assert all(processor in text for processor, text in zip(processors, texts, strict=True))
    with multiprocessing.get_context("fork").Pool(1) as processes:
        assert processes.apply(wavesmith.compile_to_assembly, (SAXPY, "gfx900")) == texts[0]
    assert wavesmith.compile_to_assembly(SAXPY, "gfx942") == texts[1]


def test_an_interrupted_call_leaves_the_worker_usable(code: bytes) -> None:
    endless, before = wavesmith.compile(ENDLESS, "gfx900"), _worker.worker(_worker.Purpose.EMULATOR)
    earlier = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        # Enough to take all of the worker's threads, if they did not stop.
        for _ in range(multiprocessing.cpu_count() + 1):
            signal.setitimer(signal.ITIMER_REAL, 0.1)
            with pytest.raises(KeyboardInterrupt):
                wavesmith.run(endless, grid=1, block=1, options=[f"--max-steps={2**60}"])
    finally:
        signal.signal(signal.SIGALRM, earlier)
    assert saxpy(code, np.ones(4, np.float32), np.ones(4, np.float32)).statistics["workgroups"] == 2
    assert _worker.worker(_worker.Purpose.EMULATOR) is before


def test_a_worker_that_dies_is_replaced() -> None:
    dying = _worker.worker()
    dying.process.kill()
    with pytest.raises(wavesmith.WavesmithError, match="ended with status -9"):
        dying.ask(["--version"], Path())
    assert wavesmith.version()


def test_a_missing_java_is_named(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("JAVA_HOME", "/missing")
    script = "import wavesmith; wavesmith.version()"
    assert (
        "JAVA_HOME is /missing" in subprocess.run([sys.executable, "-c", script], capture_output=True).stderr.decode()
    )
