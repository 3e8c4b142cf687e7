"""Replaces the last two stages of Triton's pipeline for AMD GPUs: IR to assembly, and assembly to a code object."""

import functools
import hashlib
import re
from collections.abc import Callable
from typing import Any

from triton import knobs
from triton.backends.amd.compiler import HIPBackend

from .. import _tools, _worker

_TRIPLE = "amdgcn-amd-amdhsa"
_stock_hash = HIPBackend.hash


class _Hook:
    """A hook that was set earlier still runs, and sees Wavesmith's stages."""

    def __init__(self, earlier: Callable[..., object] | None) -> None:
        self.earlier = earlier

    def __call__(self, backend: Any, stages: dict[str, Any], options: Any, *rest: object) -> None:
        if isinstance(backend, HIPBackend):
            stages["amdgcn"] = functools.partial(_make_assembly, options)
            stages["hsaco"] = functools.partial(_make_code_object, options)
            # The JVM starts while Triton's own stages run.
            _worker.worker()
        if self.earlier:
            self.earlier(backend, stages, options, *rest)


def is_enabled() -> bool:
    return isinstance(knobs.runtime.add_stages_inspection_hook, _Hook)


def enable() -> None:
    """Has Wavesmith make the code of every kernel that Triton compiles for an AMD GPU from now on."""
    if not is_enabled():
        knobs.runtime.add_stages_inspection_hook = _Hook(knobs.runtime.add_stages_inspection_hook)
        # Triton 3.6 leaves the hook out of its cache key, and would mix our code with LLVM's.
        HIPBackend.hash = _hash


def disable() -> None:
    """Undoes `enable`."""
    if is_enabled():
        knobs.runtime.add_stages_inspection_hook = knobs.runtime.add_stages_inspection_hook.earlier
        HIPBackend.hash = _stock_hash


def _hash(backend: Any) -> str:
    # A hook of the user's that has replaced ours may still call it, so neither key would be safe.
    hook = "" if is_enabled() else "-under-another-hook"
    return f"{_stock_hash(backend)}-wavesmith-{_build()}{hook}"


@functools.cache
def _build() -> str:
    """A digest of the jar, since two builds may have one version."""
    root = _worker.launcher().parents[1]
    jar = root / "lib/wavesmith.jar"
    if not jar.exists():
        # A checkout builds its jar as the worker starts.
        _tools.version()
        jar = root / "cli/target/wavesmith.jar"
    return hashlib.sha256(jar.read_bytes()).hexdigest()


def _features() -> str:
    return "+xnack" if knobs.compilation.enable_asan else ""


def _make_assembly(options: Any, ir: str, metadata: dict[str, Any]) -> str:
    [metadata["name"]] = re.findall(r"^define .*\bamdgpu_kernel void @(\w+)", ir, re.MULTILINE)
    more = [f"-mtriple={_TRIPLE}", f"-fp-contract={'fast' if options.enable_fp_fusion else 'on'}"]
    assembly = _tools.compile_to_assembly(ir, options.arch, features=_features(), options=more)
    if knobs.amd.dump_amdgcn:
        print(assembly)
    return assembly


def _make_code_object(options: Any, assembly: str, metadata: dict[str, Any]) -> bytes:
    return _tools.assemble(assembly, options.arch, features=_features(), options=[f"-triple={_TRIPLE}"])
