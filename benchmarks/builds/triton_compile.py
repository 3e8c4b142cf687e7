"""Triton's whole compile time, from Python source to a code object: as it comes, and with Wavesmith as its back end.

Each side is a new process with an empty cache, so the JVM's start and warm-up count.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import Any

TESTS = Path(__file__).resolve().parents[2] / "python/tests"

# A kernel, the types of its parameters, and its constants.
CASES: list[tuple[str, str, dict[str, int]]] = [
    ("vadd", "*fp32 *fp32 *fp32 i32", {"B": 1024}),
    ("gelu", "*fp16 *fp16 *fp16 i32 i32", {"B": 1024}),
    ("softmax", "*fp16 *fp16 i32", {"B": 4096}),
    ("layernorm", "*fp16 *fp16 *fp16 *fp16 i32", {"B": 1024}),
    ("adam", "*fp32 *fp32 *fp32 *fp32 i32 fp32", {"B": 1024}),
    ("scan", "*fp32 *fp32", {"B": 1024}),
    ("sort", "*fp32 *fp32", {"B": 512}),
    ("dropout", "*fp32 *fp32 i32 i32", {"B": 1024}),
    ("matmul", "*fp16 *fp16 *fp16 i32 i32 i32", {"BM": 128, "BN": 128, "BK": 64, "TN": True}),
    ("matmul", "*bf16 *bf16 *bf16 i32 i32 i32", {"BM": 256, "BN": 128, "BK": 64, "TN": False}),
    ("w4a16", "*fp16 *i32 *fp16 *fp16 i32 i32", {"BM": 16, "BN": 128, "BK": 64}),
    ("moe", "*bf16 *bf16 *bf16 *i32 *i32 *fp32 i32 i32 i32", {"BM": 64, "BN": 128, "BK": 64}),
    ("attn", "*fp16 *fp16 *fp16 *fp16 *fp32 i32 fp32", {"BM": 128, "BN": 64, "D": 64, "CAUSAL": False}),
    ("attn", "*bf16 *bf16 *bf16 *bf16 *fp32 i32 fp32", {"BM": 128, "BN": 64, "D": 128, "CAUSAL": True}),
    ("attn_bwd", "*fp16 *fp16 *fp16 *fp16 *fp32 *fp32 *fp16 *fp16 i32 fp32", {"BM": 32, "BN": 128, "D": 64}),
]


def processor_seconds() -> float:
    """Those of this process, and of the JVM if it has started one."""
    from wavesmith._worker import _workers

    jvms = [Path(f"/proc/{worker.process.pid}/stat").read_text().split() for worker in _workers.values()]
    return time.process_time() + sum(int(fields[13]) + int(fields[14]) for fields in jvms) / os.sysconf("SC_CLK_TCK")


def compile_all(processors: list[str]) -> None:
    """Prints the seconds in all, those of the stages that Wavesmith replaces, and the processor time."""
    sys.path.insert(0, str(TESTS))
    import kernels
    import triton
    from triton.backends.amd.compiler import HIPOptions
    from triton.backends.compiler import GPUTarget

    microseconds: Counter[str] = Counter()

    def listen(times: Any, **unused: object) -> None:
        microseconds.update(dict(times.lowering_stages))

    triton.knobs.compilation.listener = listen
    used, start = processor_seconds(), time.perf_counter()
    for processor in processors:
        for name, types, constants in CASES:
            kernel, kinds = getattr(kernels, name), types.split()
            signature = dict(zip(kernel.arg_names, kinds + ["constexpr"] * len(constants), strict=True))
            # What a launch would find of usual tensors and sizes.
            aligned, small = ["tt.divisibility", 16], ["tt.pointer_range", 32]
            facts = {
                (i,): [aligned, small] if "*" in kind else [aligned] for i, kind in enumerate(kinds) if kind != "fp32"
            }
            target = GPUTarget("hip", processor, HIPOptions(arch=processor).warp_size)
            triton.compile(triton.compiler.ASTSource(kernel, signature, constants, facts), target)
    back_end = (microseconds["amdgcn"] + microseconds["hsaco"]) / 1e6
    print(time.perf_counter() - start, back_end, processor_seconds() - used)


def measure(processors: str, enabled: str) -> list[float]:
    with tempfile.TemporaryDirectory() as cache:
        environment = os.environ | {"TRITON_CACHE_DIR": cache, "WAVESMITH_TRITON": enabled}
        command = [sys.executable, __file__, "--one-side", "--processors", processors]
        return [float(word) for word in subprocess.check_output(command, env=environment).split()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--processors", default="gfx942,gfx950,gfx1100", help="separated by commas")
    parser.add_argument("--one-side", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.one_side:
        compile_all(options.processors.split(","))
        return
    # Without the package, the variable would do nothing. The first run of a new jar also makes its class-data archive.
    import wavesmith

    wavesmith.version()
    sides = measure(options.processors, "1"), measure(options.processors, "0")
    for label, ours, theirs in zip(["whole", "IR to code object", "whole, in processor time"], *sides, strict=True):
        print(f"{label}: with Wavesmith {ours:.1f} s, with LLVM {theirs:.1f} s: {theirs / ours:.2f}x the speed")


if __name__ == "__main__":
    main()
