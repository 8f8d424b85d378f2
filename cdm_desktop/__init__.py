"""Works out which skills each student has mastered, from a test's answers and its Q-matrix."""

from typing import TYPE_CHECKING, Any

from cdm_desktop.domain.errors import InputError

if TYPE_CHECKING:
    from cdm_desktop.api import Model, Result, diagnose, load_model, simulate

__version__ = "0.1.0"
__all__ = ["InputError", "Model", "Result", "diagnose", "load_model", "simulate"]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that `cdm --help` and the fitting workers do not wait for pandas.
    if name in __all__:
        from cdm_desktop import api

        return getattr(api, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
