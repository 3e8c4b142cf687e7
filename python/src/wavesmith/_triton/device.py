"""The emulator as Triton's device."""

import contextlib
import json
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any
from unittest import mock

import triton
from triton.backends.amd.compiler import HIPBackend, HIPOptions
from triton.backends.compiler import GPUTarget
from triton.runtime.errors import OutOfResources
from triton.runtime.jit import KernelInterface

from .. import _emulator, _tools, _worker
from . import stages
from .arguments import flatten
from .tensor import Tensor, with_tensors

# The emulator knows the processor's limits, and refuses a launch beyond them.
_UNLIMITED = 2**31


class Emulator:
    """Stands in for Triton's driver. `launches` has the result of each launch so far."""

    def __init__(self, processor: str, check: bool, options: Sequence[str]) -> None:
        self.launches: list[_emulator.RunResult] = []
        self.utils = self
        self._processor = processor
        self._check = check
        self._options = options

    def get_current_target(self) -> Any:
        return GPUTarget("hip", self._processor, HIPOptions(arch=self._processor).warp_size)

    def get_current_device(self) -> str:
        """Triton keeps compiled kernels by device, so each processor is another."""
        return f"wavesmith {self._processor}"

    def get_current_stream(self, device: object) -> None:
        return None

    def get_device_properties(self, device: object) -> dict[str, object]:
        return {"arch": self._processor, "warpSize": self.get_current_target().warp_size, "max_shared_mem": _UNLIMITED}

    def load_binary(self, name: str, code: bytes, *unused: object) -> tuple[bytes, bytes, int, int, int]:
        """The module, the function, its registers, its words of scratch and its largest workgroup."""
        with _worker.scratch() as folder:
            facts = json.loads(_tools.ask(["info", "--json", _tools.place(code, folder, "code")], folder))
        kernel = next(kernel for kernel in facts["kernels"] if kernel["name"] == name)
        return code, code, kernel["vgprs"], kernel["scratchBytes"] // 4, _UNLIMITED

    def launcher_cls(self, source: Any, metadata: Any) -> Callable[..., None]:
        def launch(x: int, y: int, z: int, stream: None, code: bytes, packed: object, *rest: Any) -> None:
            if getattr(metadata, "tensordesc_meta", None):
                raise _worker.WavesmithError(
                    "make descriptors for the tensor data mover in the kernel, not on the host"
                )
            hook_data, enter, leave, *values = rest
            arguments = [*flatten(tuple(source.signature.values()), values)]
            if enter:
                enter(hook_data)
            if x * y * z:
                # Triton keeps this function for as long as the kernel, which may be longer than this emulator.
                _active()._run(code, arguments, (x, y, z), metadata)
            if leave:
                leave(hook_data)

        return launch

    def _run(self, code: bytes, arguments: list[_emulator.Argument], grid: Sequence[int], metadata: Any) -> None:
        # Triton adds two pointers to each kernel, for scratch memory that it uses only on other GPUs or to profile.
        if metadata.profile_scratch_size:
            raise _worker.WavesmithError("kernels that are instrumented for profiling are not supported")
        options = [*["--cooperative"] * metadata.launch_cooperative_grid, *self._options]
        if metadata.num_ctas > 1:
            # Each program is then a cluster.
            options.append(f"--cluster={metadata.num_ctas}")
        try:
            result = _emulator.run(
                code,
                *arguments,
                None,
                None,
                grid=(grid[0] * metadata.num_ctas, *grid[1:]),
                block=metadata.num_warps * metadata.warp_size,
                kernel=metadata.name,
                dynamic_lds=metadata.shared,
                check=self._check,
                options=options,
            )
        except _worker.WavesmithError as error:
            if sizes := re.search(r"needs (\d+) bytes of LDS, but \S+ has (\d+)", str(error)):
                raise OutOfResources(int(sizes[1]), int(sizes[2]), "shared memory") from error
            raise
        print(result.output, end="")
        self.launches.append(result)

    def get_benchmarker(self) -> Callable[..., list[float]]:
        """The autotuner gets the emulator's estimate of cycles in place of a time."""

        def measure(launch: Callable[[], None], *, quantiles: Sequence[float], **unused: object) -> list[float]:
            launches = _active().launches
            before = len(launches)
            launch()
            return [float(sum(each.statistics["estimatedCycles"] for each in launches[before:]))] * len(quantiles)

        return measure


def _active() -> Emulator:
    driver = triton.runtime.driver.active
    if not isinstance(driver, Emulator):
        raise _worker.WavesmithError("this kernel was loaded on the emulator; launch it inside `with emulate(...)`")
    return driver


def _launch_with_arrays(kernel: Any, grid: object) -> Callable[..., object]:
    def launch(*values: object, **named: object) -> object:
        named = {name: with_tensors(value) for name, value in named.items()}
        return kernel.run(*with_tensors(values), grid=grid, warmup=False, **named)

    return launch


def _is_within_2gb(tensor: Any) -> bool:
    """Triton's own imports PyTorch."""
    return isinstance(tensor, Tensor) and tensor.ptr_range() < 2**31


@contextlib.contextmanager
def emulate(processor: str, *, check: bool = True, options: Sequence[str] = ()) -> Iterator[Emulator]:
    """Within this block, Triton compiles with Wavesmith for the processor, and launches on the emulator.

    Kernels take NumPy arrays. A fault or a finding raises `KernelError`. This holds for every thread of the process.

    Args:
        check: whether to look for races, uninitialised memory and missing waits too.
        options: more options of `wavesmith run`.
    """
    emulator = Emulator(processor, check, options)
    with contextlib.ExitStack() as undo:
        if not stages.is_enabled():
            stages.enable()
            undo.callback(stages.disable)
        # Asking for the active driver, in order to set it again later, fails where there is no GPU.
        undo.enter_context(mock.patch.object(triton.runtime.driver, "_active", emulator))
        undo.enter_context(mock.patch.object(KernelInterface, "__getitem__", _launch_with_arrays))
        undo.enter_context(mock.patch.object(HIPBackend, "is_within_2gb", staticmethod(_is_within_2gb)))
        yield emulator
