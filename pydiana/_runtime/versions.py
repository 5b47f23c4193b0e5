"""What a reader needs to know to repeat a run."""

import platform
from importlib.metadata import version

from pydiana._version import __version__

_LIBRARIES = ("numpy", "numba", "scipy", "pandas", "scikit-learn")


def versions() -> dict[str, str]:
    return {
        "pydiana": __version__,
        "Python": platform.python_version(),
        **{name: version(name) for name in _LIBRARIES},
        "platform": f"{platform.system()} {platform.machine()}",
    }
