"""Wavesmith as Triton's back end for AMD GPUs, and as a device for it on a machine that has none."""

# Triton comes first: as it starts, it imports some of the modules below.
import triton  # noqa: F401

from ._triton.device import Emulator, emulate
from ._triton.stages import disable, enable
from ._triton.tensor import Tensor

__all__ = ["Emulator", "Tensor", "disable", "emulate", "enable"]
