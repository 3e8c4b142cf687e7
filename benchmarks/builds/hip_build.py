"""The whole build time of a CMake project that uses rocPRIM: with clang alone, and through `wavesmith wrap`."""

import argparse
import os
import re
import subprocess
import tempfile
import time
from pathlib import Path

PROJECT = Path(__file__).resolve().parent / "rocprim"
WAVESMITH = PROJECT.parents[2] / "bin/wavesmith"
CLANG = Path(os.environ.get("LLVM_BIN", "/usr/lib/llvm-22/bin")) / "clang++"


def quietly(*command: str | Path) -> None:
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


def processor_seconds() -> float:
    """Those of the children that have ended, and of the servers, which are no children."""
    status = subprocess.check_output([WAVESMITH, "server", "status"], text=True)
    servers = [Path(f"/proc/{pid}/stat").read_text().split() for pid in re.findall(r"^process (\d+)", status, re.M)]
    ticks = sum(int(fields[13]) + int(fields[14]) for fields in servers)
    return os.times().children_user + os.times().children_system + ticks / os.sysconf("SC_CLK_TCK")


def seconds_to_build(folder: Path, options: argparse.Namespace, launcher: str) -> tuple[float, float]:
    settings = {
        "CMAKE_TOOLCHAIN_FILE": options.toolchain,
        "CMAKE_BUILD_TYPE": "Release",
        "CMAKE_HIP_COMPILER": CLANG,
        "CMAKE_HIP_ARCHITECTURES": options.processors.replace(",", ";"),
        "CMAKE_HIP_COMPILER_LAUNCHER": launcher,
    }
    quietly("cmake", "-S", PROJECT, "-B", folder, *(f"-D{name}={value}" for name, value in settings.items()))
    quietly(WAVESMITH, "server", "stop")
    used, start = processor_seconds(), time.perf_counter()
    quietly("cmake", "--build", folder, "--parallel", options.jobs, "--target", options.target)
    return time.perf_counter() - start, processor_seconds() - used


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--processors", default="gfx90a", help="separated by commas")
    parser.add_argument("--jobs", default=str(os.cpu_count()))
    parser.add_argument("--target", default="all", help="what to build, such as reduce.hip.o")
    parser.add_argument("--toolchain", default=PROJECT / "debian12/toolchain.cmake", help="empty for none")
    parser.add_argument("--keep", type=Path, help="a new folder in which to leave the two builds")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        ours = seconds_to_build(folder / "wavesmith", options, f"{WAVESMITH};wrap")
        theirs = seconds_to_build(folder / "clang", options, "")
    for label, wrapped, alone in zip(["elapsed", "processor time"], ours, theirs, strict=True):
        print(f"{label}: through wrap {wrapped:.1f} s, clang alone {alone:.1f} s: {alone / wrapped:.2f}x the speed")


if __name__ == "__main__":
    main()
