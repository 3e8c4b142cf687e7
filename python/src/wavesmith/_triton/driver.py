"""The other module that Triton's entry point must have."""

from triton.backends import driver


class NoDriver(driver.DriverBase):
    """The emulator is never chosen unasked."""

    @classmethod
    def is_active(cls) -> bool:
        return False


NoDriver.__abstractmethods__ = frozenset()
