"""The parts of `wavesmith.triton`. Triton's entry point for back ends leads here, to `compiler` and `driver`."""
