"""The compiler, the assembler and the disassembler."""

import os
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, TypeAlias

from ._worker import WavesmithError, WavesmithWarning, scratch, worker

#: Text, bytes, or the path of a file. A `str` is always text, never a file's name.
Code: TypeAlias = str | bytes | os.PathLike[str]


def place(code: Code, folder: Path, name: str) -> str:
    """The name under which a request that starts in this folder finds the code."""
    if isinstance(code, os.PathLike):
        return str(Path(code).absolute())
    (folder / name).write_bytes(code.encode() if isinstance(code, str) else code)
    return name


def ask(arguments: Sequence[str], folder: Path) -> str:
    status, output = worker().ask(arguments, folder)
    if status:
        raise WavesmithError(output.rstrip())
    return output


def _translate(arguments: Sequence[str], code: Code, name: str) -> bytes:
    with scratch() as folder:
        if remarks := ask([*arguments, place(code, folder, name), "-o", "output"], folder):
            warnings.warn(remarks.rstrip(), WavesmithWarning, stacklevel=3)
        return (folder / "output").read_bytes()


def _target(processor: str | None, features: str) -> list[str]:
    return [*([f"-mcpu={processor}"] if processor else []), *([f"-mattr={features}"] if features else [])]


def _llc(processor: str | None, features: str, optimize: bool, libraries: Sequence[os.PathLike[str]]) -> list[str]:
    links = [f"--link={Path(library).absolute()}" for library in libraries]
    return ["llc", *_target(processor, features), f"--optimize={optimize}", *links]


def compile(
    ir: Code,
    processor: str | None = None,
    *,
    features: str = "",
    output: Literal["hsaco", "obj"] = "hsaco",
    optimize: bool = False,
    libraries: Sequence[os.PathLike[str]] = (),
    options: Sequence[str] = (),
) -> bytes:
    """Compiles LLVM IR, as text or bitcode, to a loadable code object or a relocatable one.

    Args:
        processor: such as `gfx942` or `gfx90a:xnack-`; by default the one that the functions name.
        features: such as `+wavefrontsize64`.
        optimize: whether to optimise first, for IR that no optimiser has seen.
        libraries: device libraries from which to take what the module lacks.
        options: more options of `wavesmith llc`.
    """
    arguments = [*_llc(processor, features, optimize, libraries), *options, f"-filetype={output}"]
    return _translate(arguments, ir, "input.ll")


def compile_to_assembly(
    ir: Code,
    processor: str | None = None,
    *,
    features: str = "",
    optimize: bool = False,
    libraries: Sequence[os.PathLike[str]] = (),
    options: Sequence[str] = (),
) -> str:
    """As `compile`, to text that `assemble` takes."""
    return _translate([*_llc(processor, features, optimize, libraries), *options], ir, "input.ll").decode()


def assemble(
    source: Code,
    processor: str | None = None,
    *,
    features: str = "",
    output: Literal["hsaco", "obj"] = "hsaco",
    options: Sequence[str] = (),
) -> bytes:
    """Assembles source, by default for the processor that its `.amdgcn_target` names. `options` are those of `mc`."""
    arguments = ["mc", *_target(processor, features), f"-I={Path.cwd()}", *options, f"-filetype={output}"]
    return _translate(arguments, source, "input.s")


def disassemble(code: bytes | os.PathLike[str], *, reassemblable: bool = False, options: Sequence[str] = ()) -> str:
    """A listing of a code object, or source that `assemble` builds into it again. `options` are those of `objdump`."""
    if reassemblable:
        return _translate(["objdump", "--reassemblable", *options], code, "input").decode()
    with scratch() as folder:
        return ask(["objdump", "-d", *options, place(code, folder, "input")], folder)


def version() -> str:
    """The version of the toolchain in use."""
    return ask(["--version"], Path("/")).split()[-1]
