"""Taking the questions' fitted parameters out, for another program."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from cdm_desktop.analysis.questions import cell_errors
from cdm_desktop.domain.progress import Task
from cdm_desktop.domain.project import Project
from cdm_desktop.jobs.describe import question_cells
from cdm_desktop.reports.data_files import _write_csv
from cdm_desktop.storage.drafts import replacing


def export_chances(project: Project, path: Path, task: Task) -> None:
    """A row for each question and each set of its skills, as in the Python call's `success`."""
    diagnosis, (responses, qmatrix) = project.current_diagnosis(), project.inputs()
    errors = cell_errors(diagnosis, responses.scores, qmatrix.questions, task)
    cells = list(question_cells(diagnosis.model, qmatrix.questions, diagnosis.skills))
    labels: dict[str, Sequence[str]] = {
        "item": [qmatrix.questions[question] for question, _, _ in cells],
        "mastered": ["; ".join(project.skill_names[skill] for skill in held) for _, held, _ in cells],
    }
    numbers = np.column_stack([diagnosis.model.success, errors])[[cell for _, _, cell in cells]]
    with replacing(path) as (draft,):
        _write_csv(draft, labels, ("success", "se"), numbers, task)
