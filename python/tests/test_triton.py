import os
import subprocess
import sys
from pathlib import Path
from typing import Any

import kernels
import numpy as np
import odd_kernels
import pytest
import triton
import triton.language as tl
from numpy.typing import NDArray
from triton.backends.compiler import GPUTarget
from triton.runtime.errors import OutOfResources
from triton.tools.tensor_descriptor import TensorDescriptor

import wavesmith
from wavesmith.triton import Tensor, disable, emulate, enable

PROCESSORS = ["gfx942", "gfx1100", "gfx1250"]


def random(*shape: int, dtype: Any = np.float32) -> NDArray[Any]:
    return np.random.default_rng(sum(shape)).uniform(-1, 1, shape).astype(dtype)


def softmax(x: NDArray[Any]) -> Any:
    powers = np.exp(x - x.max(-1, keepdims=True))
    return powers / powers.sum(-1, keepdims=True)


def compile_vadd() -> Any:
    signature = {"X": "*fp32", "Y": "*fp32", "Z": "*fp32", "n": "i32", "B": "constexpr"}
    return triton.compile(
        triton.compiler.ASTSource(kernels.vadd, signature, {"B": 256}), GPUTarget("hip", "gfx942", 64)
    )


def is_ours(kernel: Any) -> bool:
    return bool(kernel.asm["amdgcn"] == wavesmith.compile_to_assembly(kernel.asm["llir"], "gfx942"))


def test_the_two_back_ends_keep_apart_in_the_cache() -> None:
    stock = compile_vadd()
    enable()
    try:
        ours = compile_vadd()
    finally:
        disable()
    assert not is_ours(stock)
    assert is_ours(ours)
    assert ours.asm["hsaco"] == wavesmith.assemble(ours.asm["amdgcn"])
    assert compile_vadd().asm["hsaco"] == stock.asm["hsaco"]


def test_an_earlier_hook_still_runs(monkeypatch: pytest.MonkeyPatch) -> None:
    seen = []
    monkeypatch.setattr(triton.knobs.runtime, "add_stages_inspection_hook", lambda *given: seen.append(given[1]))
    with emulate("gfx942"):
        assert is_ours(compile_vadd())
    assert [list(stages)[-1] for stages in seen] == ["hsaco"]


@pytest.mark.parametrize("first", ["triton", "wavesmith.triton"])
def test_one_variable_is_enough(first: str) -> None:
    script = f"import {first}; from test_triton import *; assert is_ours(compile_vadd())"
    environment = os.environ | {"WAVESMITH_TRITON": "1"}
    subprocess.run([sys.executable, "-c", script], env=environment, cwd=Path(__file__).parent, check=True)


@pytest.mark.parametrize("processor", PROCESSORS)
def test_softmax(processor: str) -> None:
    x, z = random(3, 200), np.zeros((3, 200), np.float32)
    with emulate(processor) as emulator:
        compiled = kernels.softmax[(3,)](x, z, 200, B=256)
    np.testing.assert_allclose(z, softmax(x), rtol=1e-5)
    assert emulator.launches[0].statistics["workgroups"] == 3
    assert compiled.n_regs > 0


@pytest.mark.parametrize("processor", PROCESSORS)
def test_matrix_product(processor: str) -> None:
    a, b, c = random(64, 128, dtype=np.float16), random(128, 128, dtype=np.float16), np.zeros((64, 128), np.float32)
    with emulate(processor):
        kernels.matmul[(2,)](a, b, c, 64, 128, 128, BM=64, BN=64, BK=32, TN=False)
    np.testing.assert_allclose(c, a.astype(np.float32) @ b.astype(np.float32), atol=1e-4)


def test_a_program_may_be_a_cluster() -> None:
    x, z = random(1024), np.zeros(1024, np.float32)
    with emulate("gfx1250") as emulator:
        kernels.vadd[(2,)](x, x, z, 1024, B=512, num_ctas=2)
    assert emulator.launches[0].statistics["workgroups"] == 4
    assert (z == 2 * x).all()


def test_attention() -> None:
    q, k, v = random(3, 64, 32, dtype=np.float16)
    out, sums = np.zeros_like(q), np.zeros(64, np.float32)
    with emulate("gfx942"):
        kernels.attn[(2,)](q, k, v, out, sums, 64, 0.25, BM=32, BN=32, D=32, CAUSAL=False, num_warps=2)
    np.testing.assert_allclose(out, softmax(q.astype(np.float32) @ k.T * 0.25) @ v, atol=2e-3)


def test_a_type_that_numpy_lacks() -> None:
    bits = (np.arange(64, dtype=np.float32).view(np.uint32) >> 16).astype(np.uint16)
    total = np.zeros(64, np.float32)
    with emulate("gfx1100"):
        kernels.vadd[(1,)](Tensor(bits, tl.bfloat16), np.ones(64, np.float32), Z=total, n=np.int64(64), B=64)
    assert total.tolist() == list(range(1, 65))


def test_strides_tuples_flags_and_none() -> None:
    x, z = random(8, 16)[:, ::2].T, np.zeros((8, 8), np.float32)
    with emulate("gfx942"):
        odd_kernels.strided[(1,)](x, z, Tensor(x).stride(), 2.0, True, None, B=8)
    assert (z == -2 * x).all()


def test_tensor_descriptors() -> None:
    x, z = random(8, 16), np.zeros((4, 16), np.float32)
    with emulate("gfx942"):
        odd_kernels.described[(1,)](*(TensorDescriptor.from_tensor(Tensor(each), [4, 16]) for each in (x, z)))
    assert (z == x[4:]).all()


def test_the_autotuner_goes_by_estimated_cycles() -> None:
    x = np.zeros(256, np.int32)
    with emulate("gfx942"):
        odd_kernels.increment[lambda settings: (256 // settings["B"],)](x)
    assert odd_kernels.increment.best_config.kwargs == {"B": 256}
    assert (x == 1).all()


def test_a_finding_names_the_line_of_python() -> None:
    with emulate("gfx942"), pytest.raises(wavesmith.KernelError) as raised:
        odd_kernels.unmasked[(1,)](np.zeros(60, np.float32), B=64)
    [finding] = raised.value.findings
    assert finding.kind == "global-out-of-bounds"
    assert "odd_kernels.py:9:" in finding.place


def test_checks_are_on_unless_turned_off() -> None:
    with emulate("gfx942"), pytest.raises(wavesmith.KernelError, match=r"\[global-race\]"):
        odd_kernels.racing[(2,)](np.zeros(1, np.int32))
    with emulate("gfx942", check=False):
        odd_kernels.racing[(2,)](np.zeros(1, np.int32))


def test_too_much_shared_memory_is_tritons_own_error() -> None:
    a = random(16, 1024)
    with emulate("gfx942"), pytest.raises(OutOfResources):
        kernels.matmul[(1,)](a, a, np.zeros((16, 16), np.float32), 16, 16, 1024, BM=16, BN=16, BK=1024, TN=True)


def test_device_print(capsys: pytest.CaptureFixture[str]) -> None:
    with emulate("gfx1100"):
        kernels.shout[(1,)](np.arange(32, dtype=np.int32), B=32, num_warps=1)
    assert "x: 496" in capsys.readouterr().out
