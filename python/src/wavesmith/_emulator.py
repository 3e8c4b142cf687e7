"""Runs a kernel on the emulator."""

import json
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._memory import Memory
from ._tools import place
from ._worker import Purpose, WavesmithError, scratch, worker


@dataclass(frozen=True)
class LocalMemory:
    """The argument for an OpenCL `local` pointer."""

    size: int


#: An array is a pointer, and `None` a null one. A NumPy scalar, or `bytes`, is passed by value.
Argument: TypeAlias = NDArray[Any] | np.generic | bytes | LocalMemory | None


@dataclass(frozen=True)
class Finding:
    """One thing that the kernel did wrong. The place is `file:line:column` where the code has a line table."""

    kind: str
    message: str
    place: str


@dataclass(frozen=True)
class RunResult:
    """What the kernel printed, and the counts of `wavesmith run --stats`."""

    output: str
    statistics: Mapping[str, Any]


class KernelError(WavesmithError):
    """The kernel faulted, or a check found something. The message is the whole report."""

    @property
    def findings(self) -> list[Finding]:
        found = re.findall(r"^(.*?): error: (.*) \[([a-z-]+)\]$", str(self), re.MULTILINE)
        return [Finding(kind, message, place) for place, message, kind in found]


def run(
    code: bytes | os.PathLike[str],
    *arguments: Argument,
    grid: int | Sequence[int],
    block: int | Sequence[int],
    kernel: str | None = None,
    dynamic_lds: int = 0,
    check: bool = True,
    options: Sequence[str] = (),
) -> RunResult:
    """Runs a kernel of a code object on the CPU, and changes the arrays among its arguments in place.

    Args:
        grid: the number of workgroups, in up to three dimensions.
        block: the size of each.
        kernel: its name, if there are several.
        dynamic_lds: bytes of LDS for `extern __shared__`.
        check: whether to look for races, uninitialised memory and missing waits too.
        options: more options of `wavesmith run`.

    Raises:
        KernelError: after a fault, which leaves the arrays as they were, or after a finding.
    """
    arrays = {f"argument{number}": each for number, each in enumerate(arguments) if isinstance(each, np.ndarray)}
    with scratch() as folder:
        memory = Memory(list(arrays.values()), list(arrays), folder)
        command = ["run", place(code, folder, "code"), f"--grid={_sizes(grid)}", f"--block={_sizes(block)}"]
        command += [f"--kernel={kernel}"] if kernel else []
        command += [f"--dynamic-lds={dynamic_lds}", f"--check={check}", "--stats=statistics.json", *memory.save()]
        command += [f"--arg={_spell(argument, memory)}" for argument in arguments]
        status, output = worker(Purpose.EMULATOR).ask([*command, *options], folder)
        memory.update()
        if status:
            raise (KernelError if status == 1 else WavesmithError)(output.rstrip())
        return RunResult(output, json.loads((folder / "statistics.json").read_text()))


def _sizes(sizes: int | Sequence[int]) -> str:
    return ",".join(str(size) for size in np.atleast_1d(sizes))


def _spell(argument: Argument, memory: Memory) -> str:
    match argument:
        case None:
            return "ptr=null"
        case np.ndarray():
            return memory.pointer(argument)
        case LocalMemory(size):
            return f"local={size}"
        case np.integer() | np.floating():
            return f"{argument.dtype.kind}{8 * argument.dtype.itemsize}={argument.item()!r}"
        case np.generic():
            return _spell(argument.tobytes(), memory)
        case bytes():
            return "bytes=u8:" + ",".join(map(str, argument))
    # A code object does not tell an int parameter from a float one, so a guess could go wrong silently.
    raise TypeError(f"cannot tell how to pass {argument!r}; give it a type, as in numpy.int32(5) or numpy.float32(5)")
