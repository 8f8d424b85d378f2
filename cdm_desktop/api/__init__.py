"""The Python call, over the same verbs as the window and the command line."""

from cdm_desktop.api.calls import diagnose, load_model, simulate
from cdm_desktop.api.model import Model
from cdm_desktop.api.result import Result
from cdm_desktop.reports.temporary_folder import clear_abandoned

__all__ = ["Model", "Result", "diagnose", "load_model", "simulate"]

clear_abandoned()
