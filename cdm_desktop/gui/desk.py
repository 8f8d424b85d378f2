"""What the steps work with, so that none of them needs the window."""

from dataclasses import dataclass

from cdm_desktop.gui.choosers import Chooser
from cdm_desktop.gui.document import Document
from cdm_desktop.gui.quality.checker import Checker
from cdm_desktop.gui.runner import Runner
from cdm_desktop.jobs.workers import Workers


@dataclass(frozen=True)
class Desk:
    document: Document
    runner: Runner
    workers: Workers
    chooser: Chooser
    checker: Checker
