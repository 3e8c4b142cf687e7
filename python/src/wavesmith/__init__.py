"""Compiles, assembles and runs AMD GPU code, in a JVM that stays warm. `wavesmith.triton` puts it behind Triton."""

from ._emulator import Argument, Finding, KernelError, LocalMemory, RunResult, run
from ._tools import Code, assemble, compile, compile_to_assembly, disassemble, version
from ._worker import WavesmithError, WavesmithWarning

__all__ = [
    "Argument",
    "Code",
    "Finding",
    "KernelError",
    "LocalMemory",
    "RunResult",
    "WavesmithError",
    "WavesmithWarning",
    "assemble",
    "compile",
    "compile_to_assembly",
    "disassemble",
    "run",
    "version",
]
