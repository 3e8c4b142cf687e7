"""Triton imports this whenever it starts, so without WAVESMITH_TRITON=1 it does nothing."""

import os

from triton.backends import compiler


class NoBackend(compiler.BaseBackend):
    """Triton wants a back end here. Wavesmith hooks into the one for AMD instead, so this supports no target."""

    @staticmethod
    def supports_target(target: object) -> bool:
        return False


NoBackend.__abstractmethods__ = frozenset()

if os.environ.get("WAVESMITH_TRITON") == "1":
    from .stages import enable

    enable()
