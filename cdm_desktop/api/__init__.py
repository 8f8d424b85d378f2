"""The Python call, over the same verbs as the window and the command line."""

from cdm_desktop.api.calls import diagnose, simulate
from cdm_desktop.api.result import Result

__all__ = ["Result", "diagnose", "simulate"]
