"""What the steps work with, so that none of them needs the window."""

from dataclasses import dataclass

from cdm_desktop.gui.shell.checker import Checker
from cdm_desktop.gui.shell.document import Document
from cdm_desktop.gui.shell.remedies import Remedies
from cdm_desktop.gui.shell.reviser import Reviser
from cdm_desktop.gui.shell.runner import Runner
from cdm_desktop.gui.shell.typing_guard import TypingGuard
from cdm_desktop.gui.widgets.choosers import Chooser
from cdm_desktop.gui.widgets.code_page import CodePageStrip
from cdm_desktop.jobs.workers import Workers


@dataclass(frozen=True)
class WindowServices:
    document: Document
    runner: Runner
    workers: Workers
    chooser: Chooser
    checker: Checker
    reviser: Reviser
    remedies: Remedies
    typing: TypingGuard
    code_page: CodePageStrip
