"""Kernels for the tests of launching: with mistakes, and with unusual arguments."""

import triton
import triton.language as tl


@triton.jit
def unmasked(X, B: tl.constexpr):
    tl.store(X + tl.arange(0, B), 1.0)


@triton.jit
def racing(X):
    tl.store(X, tl.program_id(0))


@triton.jit
def strided(X, Z, strides, scale, negate, Unused, B: tl.constexpr):
    at = tl.arange(0, B)[:, None] * strides[0] + tl.arange(0, B)[None, :] * strides[1]
    x = tl.load(X + at) * scale
    tl.store(Z + tl.arange(0, B)[:, None] * B + tl.arange(0, B)[None, :], tl.where(negate, -x, x))


@triton.jit
def described(source, target):
    target.store([0, 0], source.load([4, 0]))


@triton.autotune(
    [triton.Config({"B": 64}, num_warps=1), triton.Config({"B": 256}, num_warps=1)], [], restore_value=["X"]
)
@triton.jit
def increment(X, B: tl.constexpr):
    i = tl.program_id(0) * B + tl.arange(0, B)
    tl.store(X + i, tl.load(X + i) + 1)
