"""Starts the frozen `cdm`."""

from cdm_desktop.cli import main

main()
