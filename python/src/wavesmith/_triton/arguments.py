"""Turns the arguments of a Triton launch into those of its kernel, by Triton's signature of it."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from .._emulator import Argument
from .tensor import Tensor

_SCALARS = {"i1": "i1", "u1": "u1", "fp16": "f2", "fp32": "f4", "f32": "f4", "fp64": "f8"} | {
    f"{sign}{8 * size}": f"{sign}{size}" for sign in "iu" for size in (1, 2, 4, 8)
}


def flatten(kind: Any, value: Any) -> Iterator[Argument]:
    """The kind is a name such as `*fp16`, or a tuple of kinds."""
    if isinstance(kind, tuple):
        for part in zip(kind, value, strict=True):
            yield from flatten(*part)
    elif kind.startswith("*"):
        if not isinstance(value, Tensor | None):
            raise TypeError(f"the emulator takes NumPy arrays for pointers, not {type(value).__name__}")
        yield None if value is None else value.array
    elif kind.startswith("tensordesc"):
        yield from flatten("*", value.base)
        yield from map(np.int64, [*value.shape, *value.strides])
        yield np.bool_(value.padding == "nan")
        yield from map(np.int32, value.shape)
        yield from map(np.int64, value.strides)
    elif kind == "bf16":
        # Triton's own launcher cuts the lower half off too.
        yield np.float32(value).tobytes()[2:]
    elif kind != "constexpr":
        yield np.dtype(_SCALARS[kind]).type(value)
