"""The ways in which R's arithmetic differs between machines. docs/platforms.md has the evidence."""

from typing import Any, NamedTuple

DEFAULT_PLATFORM = "x86-64"


class Arithmetic(NamedTuple):
    fused: bool  # whether a product and a sum are rounded once, not twice
    bits: int  # in the significand of the long double that holds sums and means

    def __str__(self) -> str:
        return f"{'fused' if self.fused else 'separate'} multiply and add, {self.bits}-bit sums"


PLATFORMS = {
    DEFAULT_PLATFORM: Arithmetic(False, 64),
    "linux-arm64": Arithmetic(True, 113),
    "macos-arm64": Arithmetic(True, 53),
}


def nearest_platform(arithmetic: Arithmetic) -> str:
    """Return the platform with this arithmetic. Failing that, fusing matters more than sums."""
    alike = [name for name, each in PLATFORMS.items() if each.fused == arithmetic.fused]
    return min(alike, key=lambda name: abs(PLATFORMS[name].bits - arithmetic.bits))


def known_platform(platform: Any) -> str:
    name = DEFAULT_PLATFORM if platform is None else str(platform).lower()
    if name not in PLATFORMS:
        raise ValueError(
            f"Unknown platform {platform!r}. Use x86-64 for R on Windows, Intel Macs and most "
            "Linux machines, macos-arm64 for Apple silicon, or linux-arm64."
        )
    return name
