"""Words that are no scores: a code for absence, which is asked about, or else faults."""

import numpy as np

from cdm_desktop.domain.assessments.responses import Gap
from cdm_desktop.domain.errors import counted
from cdm_desktop.domain.notices import Remedy
from cdm_desktop.importing.mapping.roles import Role
from cdm_desktop.importing.responses.reading import Query
from cdm_desktop.importing.responses.response_rows import ResponseRows
from cdm_desktop.importing.responses.tables.cell_parsing import CellReader


def settle_strange_words(reader: CellReader, responses: ResponseRows) -> None:
    """Ask about a word that stands only in rows with nothing else. Any other among scores is a fault."""
    table, log = reader.table, reader.log
    if not reader.strange:
        return
    answers = np.zeros(len(table.grid.cells), int)
    answers[responses.rows] = (responses.gaps == Gap.NONE).sum(axis=1)
    for word, places in reader.strange.items():
        rows, counts = np.unique(np.concatenate([rows for _, rows in places]), return_counts=True)
        scored = [(column, rows) for column, rows in places if table.columns[column].role is not Role.ANSWER]
        alone = (answers[rows] <= counts).all() and len(responses.questions) > 1
        if alone and not responses.from_log and len(rows) <= len(responses.rows) / 2:
            _ask(reader, word, table.grid.place(rows[0], places[0][0]), len(rows))
            continue
        for column, faulty in scored:
            name = (
                f'"{table.columns[column].question[:60]}"'
                if table.columns[column].question
                else "this question"
            )
            problem = (
                f'"{word[:60]}" is not a score for {name}. Type a number from 0 up, or leave the cell empty.'
            )
            log.refuse_cells(table, faulty, column, problem, (Remedy.ABSENCE_CODE,) * (len(rows) > 2))


def _ask(reader: CellReader, word: str, place: str, count: int) -> None:
    if all(query.id != "absent" for query in reader.log.queries):
        reader.log.queries.append(
            Query(
                "absent",
                f'{place}: "{word[:60]}" is all that there is for {counted(count, "student")}. '
                "Does it mean absent?",
                ((word, f'Yes, "{word[:60]}" means absent'),),
                word,
                None,
                "If it does, name it as a code. If not, type the scores in its place.",
                (Remedy.ABSENCE_CODE,),
            )
        )
