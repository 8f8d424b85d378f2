"""What the checks say of each arrow, for the canvas."""

from collections.abc import Collection, Sequence

from cdm_desktop.analysis.findings.finding import Finding
from cdm_desktop.domain.skills.prerequisites import Arrow
from cdm_desktop.gui.prerequisites.items import Note, Support
from cdm_desktop.jobs.check import Checks

_RAISED = {"doubtful_arrow": Support.DOUBTED, "suggested_arrow": Support.SUGGESTED}


def arrow_notes(
    checks: Checks, open_findings: Sequence[Finding], drawn: Collection[Arrow]
) -> dict[Arrow, Note]:
    raised = {finding.subject: finding for finding in open_findings if finding.kind in _RAISED}
    notes = {}
    for arrow, evidence in checks.arrows.items():
        if finding := raised.get(" -> ".join(arrow)):
            notes[arrow] = Note(f"{finding.text} {finding.evidence}", _RAISED[finding.kind])
        elif arrow in drawn:
            support = Support.SUPPORTED if evidence.supported else Support.UNCLEAR
            notes[arrow] = Note(evidence.sentence(arrow), support)
    return notes
