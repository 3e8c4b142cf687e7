"""Lays NumPy arrays out as the emulator's buffers. Views that share memory share a buffer."""

import ctypes
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib.array_utils import byte_bounds
from numpy.typing import NDArray

# Compilers are told of alignments up to this, so a view keeps its address modulo it.
_ALIGNMENT = 16


@dataclass
class _Buffer:
    name: str
    start: int
    end: int
    arrays: list[NDArray[Any]] = field(default_factory=list)

    @property
    def padding(self) -> int:
        return self.start % _ALIGNMENT if any(array.ctypes.data != self.start for array in self.arrays) else 0

    def contents(self) -> bytes:
        return bytes(self.padding) + ctypes.string_at(self.start, self.end - self.start)


class Memory:
    """Each buffer is the memory from an array's lowest element to its highest, so that its strides still hold."""

    def __init__(self, arrays: Sequence[NDArray[Any]], names: Sequence[str], folder: Path) -> None:
        self._folder = folder
        self._buffers: list[_Buffer] = []
        self._homes: dict[int, _Buffer] = {}
        for array, name in sorted(zip(arrays, names, strict=True), key=lambda pair: _bounds(pair[0])):
            if array.dtype.hasobject or not array.dtype.isnative:
                raise TypeError(f"a GPU cannot read an array of {array.dtype}")
            start, end = _bounds(array)
            if not self._buffers or start >= self._buffers[-1].end:
                self._buffers.append(_Buffer(name, start, end))
            buffer = self._homes.setdefault(id(array), self._buffers[-1])
            buffer.end = max(buffer.end, end)
            buffer.arrays.append(array)

    def pointer(self, array: NDArray[Any]) -> str:
        buffer = self._homes[id(array)]
        offset = array.ctypes.data - buffer.start + buffer.padding
        return f"ptr={buffer.name}+{offset}" if offset else f"ptr={buffer.name}"

    def save(self) -> list[str]:
        """Writes the buffers to files, and returns the options of `run` that name them."""
        options = []
        for number, buffer in enumerate(self._buffers):
            np.save(self._folder / f"{number}.npy", np.frombuffer(buffer.contents(), np.uint8))
            options.append(f"--buffer={buffer.name}:inout={number}.npy,{number}.result")
        return options

    def update(self) -> None:
        """Copies what the kernel left into the arrays. A fault leaves nothing."""
        for number, buffer in enumerate(self._buffers):
            result = self._folder / f"{number}.result"
            if not result.exists():
                continue
            contents = result.read_bytes()
            for array in buffer.arrays:
                offset = array.ctypes.data - buffer.start + buffer.padding
                if array.size == 0:
                    continue
                after: NDArray[Any] = np.ndarray(array.shape, array.dtype, contents, offset, array.strides)
                if array.flags.writeable:
                    np.copyto(array, after)
                elif after.tobytes() != array.tobytes() and not any(a.flags.writeable for a in buffer.arrays):
                    raise ValueError(f"the kernel wrote to '{buffer.name}', which is read-only")


def _bounds(array: NDArray[Any]) -> tuple[int, int]:
    return byte_bounds(array) if array.size else (array.ctypes.data, array.ctypes.data)
