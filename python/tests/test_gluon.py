"""What only Gluon reaches on gfx1250: the tensor data mover, barriers in LDS and scaled products."""

import gluon_kernels as kernels
import numpy as np
import pytest
import triton.language as tl
from triton.experimental.gluon import language as gl
from triton.experimental.gluon.amd.gfx1250 import TensorDescriptor

import wavesmith
from wavesmith.triton import Tensor, emulate

# The bits of -2 to 2.
FP8 = np.array([0xC0, 0xB8, 0, 0x38, 0x40], np.uint8)
FP4 = np.array([0xC, 0xA, 0, 0x2, 0x4], np.uint8)


@pytest.mark.parametrize("step", [32, 64])
def test_tensor_copies_feed_a_product(step: int) -> None:
    random = np.random.default_rng(1)
    a, b, c = random.integers(-2, 3, (32, 100)), random.integers(-2, 3, (100, 32)), np.zeros((32, 32), np.float32)
    factors = [each.astype(np.float16) if step == 32 else Tensor(FP8[each + 2], tl.float8e4nv) for each in (a, b)]
    with emulate("gfx1250"):
        kernels.tensor_product[(1,)](*factors, c, 100, step, True)
        assert (c == a @ b).all()
        with pytest.raises(wavesmith.KernelError, match="s_wait_tensorcnt"):
            kernels.tensor_product[(1,)](*factors, c, 100, step, False)


def test_a_scaled_product() -> None:
    random = np.random.default_rng(1)
    a, b, c = random.integers(-2, 3, (32, 128)), random.integers(-2, 3, (128, 32)), np.zeros((32, 32), np.float32)
    exponents = random.integers(-2, 3, (2, 32, 4))
    a_scales, b_scales = ((127 + each).astype(np.uint8) for each in exponents)
    packed = FP4[b[0::2] + 2] | FP4[b[1::2] + 2] << 4
    with emulate("gfx1250"):
        kernels.scaled_product[(1,)](Tensor(FP8[a + 2], tl.float8e4nv), a_scales, packed, b_scales, c)
    factors = np.repeat(2.0**exponents, 32, axis=2)
    assert (c == (a * factors[0]) @ (b * factors[1].T)).all()


def test_copies_arrive_at_barriers_in_lds() -> None:
    x, y, z = (np.random.default_rng(seed).random((32, 32), np.float32) for seed in range(3))
    with emulate("gfx1250"):
        kernels.sum_of_copies[(1,)](x, y, z)
    assert (z == x + y).all()


def test_a_descriptor_from_the_host_is_refused() -> None:
    x = Tensor(np.zeros((32, 32), np.float32))
    described = TensorDescriptor.from_tensor(x, [32, 32], gl.SwizzledSharedLayout(1, 1, 1, [1, 0]))
    with emulate("gfx1250"), pytest.raises(wavesmith.WavesmithError, match="in the kernel, not on the host"):
        kernels.load_described[(1,)](described)
