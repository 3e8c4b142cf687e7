"""What Triton asks of a tensor, for a NumPy array."""

from typing import Any

import numpy as np
import triton.language as tl
from numpy.lib.array_utils import byte_bounds
from numpy.typing import NDArray
from triton._utils import canonicalize_dtype


class Tensor:
    """An array as a kernel's argument. A launch wraps plain arrays itself.

    Args:
        dtype: Triton's type of its elements, for one that NumPy lacks: `Tensor(bits, tl.bfloat16)`.
    """

    def __init__(self, array: NDArray[Any], dtype: Any = None) -> None:
        self.array = array
        self.shape = array.shape
        self.dtype = dtype or tl.str_to_ty(canonicalize_dtype(array.dtype.name), None)
        if (self.dtype.primitive_bitwidth + 7) // 8 != array.itemsize:
            raise TypeError(f"an array of {array.dtype} cannot hold {dtype}")

    def data_ptr(self) -> int:
        return self.array.ctypes.data

    def ptr_range(self) -> int:
        """Triton uses unsigned 32-bit offsets if this is under 2 GiB, so it is unbounded if they could be negative."""
        start, end = byte_bounds(self.array)
        return end - start if start == self.data_ptr() else 2**63

    def stride(self, axis: int | None = None) -> Any:
        strides = tuple(stride // self.array.itemsize for stride in self.array.strides)
        return strides if axis is None else strides[axis]

    # The autotuner's `reset_to_zero` and `restore_value` use these.

    def zero_(self) -> None:
        self.array.fill(0)

    def clone(self) -> "Tensor":
        return Tensor(self.array.copy(), self.dtype)

    def copy_(self, other: "Tensor") -> None:
        np.copyto(self.array, other.array)


def with_tensors(value: Any) -> Any:
    """The value with each array in it wrapped, and each NumPy scalar as Python's."""
    if isinstance(value, tuple):
        items = map(with_tensors, value)
        return value._make(items) if hasattr(value, "_make") else tuple(items)
    if isinstance(value, np.generic):
        return value.item()
    return Tensor(value) if isinstance(value, np.ndarray) else value
