"""The panel for the current question: whether it counts, its options, and which answers earn its points."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QListWidget, QListWidgetItem, QVBoxLayout, QWidget

from cdm_desktop.domain.assessments.formats import ALLOWED_OPTIONS, NO_OPTIONS
from cdm_desktop.domain.assessments.options import options_seen
from cdm_desktop.domain.assessments.responses import Responses
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.edits import question_edits
from cdm_desktop.domain.errors import counted
from cdm_desktop.gui.skills.model import marking_of
from cdm_desktop.gui.skills.skill_panel import Edit
from cdm_desktop.gui.widgets.controls import ChoiceBox, button, captioned, label

MOST_ANSWERS = 60
MOST_LETTERS = 200
OPTIONS = {"none: an open question" if n == NO_OPTIONS else str(n): n for n in ALLOWED_OPTIONS}


class QuestionPanel(QWidget):
    def __init__(self, edit: Edit) -> None:
        super().__init__()
        self._edit, self._question = edit, ""
        self._responses: Responses | None = None
        self._forms: tuple[str, ...] = ()
        self._labels: list[str] = []
        self.name, self.text, self.advice = label(role="strong"), label(), label(role="muted")
        self.left_out, self.flipped = QCheckBox("Leave this question out"), QCheckBox("Swap right and wrong")
        self.form, self.answers = QComboBox(), QListWidget()
        self.answers.setAccessibleName("Right answers")
        self._form_row = captioned("Form", self.form)
        self.options = ChoiceBox("Options", {"": None, **OPTIONS}, self._set_options)
        self.options.setToolTip("How many answers there are to choose from. Fewer make a guess likelier.")
        self._for_all = button("Give every question this number", self._share_options)
        self._stated: int | None = None
        column, options = QVBoxLayout(self), (captioned("Options", self.options), self._for_all)
        for part in (
            self.name,
            self.text,
            self.left_out,
            *options,
            self.advice,
            self.flipped,
            self._form_row,
        ):
            column.addWidget(part)
        column.addWidget(self.answers, 1)
        column.addStretch()
        self.left_out.clicked.connect(self._leave_out)
        self.flipped.clicked.connect(self._flip)
        self.form.activated.connect(self._show_answers)
        self.answers.itemChanged.connect(self._change_key)

    def fill(self, test: AssessmentView, question: str, text: str) -> None:
        self.setEnabled(bool(question))
        self._question, marking = question, marking_of(test)
        self._responses = responses = test.assessment.responses and test.scored.marked
        self.name.setText(_shortened(question))
        self.text.setText(_shortened(text))
        self.text.setVisible(text not in question)
        self.left_out.setChecked(question in marking.left_out)
        self._show_options(test)
        self.flipped.setChecked(question in marking.flipped)
        flippable = responses is not None and responses.can_flip(question)
        self.flipped.setVisible(flippable or question in marking.flipped)
        forms = responses.forms_answering(question) if responses else ()
        if forms != self._forms:
            self._forms = forms
            self.form.clear()
            self.form.addItems([form or "None given" for form in forms])
        self._form_row.setVisible(len(forms) > 1)
        self.answers.setVisible(bool(forms))
        if forms:
            self._show_answers()
        elif flippable:
            self.advice.setText("The file says only right or wrong. If the key was reversed, swap the two.")
        else:
            self.advice.setText(
                "The file has only points. To change them, go to Responses." if responses else ""
            )

    @property
    def _form(self) -> str:
        return self._forms[self.form.currentIndex()]

    def _show_options(self, test: AssessmentView) -> None:
        read, key = test.assessment.responses, test.assessment.question_keys.get(self._question)
        seen = options_seen(read)[read.question_names.index(self._question)] if read and key else NO_OPTIONS
        self.options.setItemText(0, "not known" if seen == NO_OPTIONS else f"{seen}, going by the answers")
        self._stated = test.assessment.items[key].options if key else None
        self.options.show_value(self._stated)
        others = {item.options for item in test.assessment.items.values()} - {self._stated}
        self._for_all.setVisible(self._stated is not None and bool(others))

    def _set_options(self, count: int | None) -> None:
        if count != self._stated:
            self._edit("Set options", lambda test: question_edits.with_options(test, {self._question: count}))

    def _share_options(self) -> None:
        self._edit(
            "Set options",
            lambda test: question_edits.with_options(test, dict.fromkeys(test.question_names, self._stated)),
        )

    def _show_answers(self) -> None:
        assert self._responses
        counts = self._responses.answer_counts(self._question, self._form)
        key = self._responses.key(self._question, self._form)
        accepted = {answer.casefold() for answer in key}
        offered = sorted(counts, key=counts.__getitem__, reverse=True)[:MOST_ANSWERS]
        if any(
            len(answer) == 1 and answer.isalpha() for answer in offered
        ):  # nobody may have chosen the right one
            offered += [answer for answer in self._responses.labels if len(answer) == 1 and answer.isalpha()]
        given = {answer.casefold() for answer in offered}
        labels = sorted({*offered, *(answer for answer in key if answer.casefold() not in given)})
        self.advice.setText(
            "Tick each answer that earns the points."
            if key
            else "The file does not give the key. To mark it afresh, tick every right answer."
        )
        with QSignalBlocker(self.answers):
            # Items are reused, since this runs while the one that was clicked is still signalling.
            while self.answers.count() > len(labels):
                self.answers.takeItem(len(labels))
            for row, answer in enumerate(labels):
                item = self.answers.item(row) or QListWidgetItem(self.answers)
                item.setText(f"{answer}   ({counted(counts.get(answer, 0), 'student')})")
                right = answer.casefold() in accepted
                item.setCheckState(Qt.CheckState.Checked if right else Qt.CheckState.Unchecked)
        self._labels = labels

    def _change_key(self) -> None:
        states = (self.answers.item(row).checkState() for row in range(len(self._labels)))
        accepted = [
            text for text, state in zip(self._labels, states, strict=True) if state == Qt.CheckState.Checked
        ]
        self._edit(
            "Change key",
            lambda test: question_edits.change_key(test, self._question, accepted, self._form),
        )

    def _leave_out(self, out: bool) -> None:
        change = question_edits.leave_out if out else question_edits.put_back
        self._edit(
            "Leave question out" if out else "Put question back", lambda p: change(p, [self._question])
        )

    def _flip(self) -> None:
        self._edit("Swap right and wrong", lambda test: question_edits.flip(test, self._question))


def _shortened(text: str) -> str:
    return text if len(text) <= MOST_LETTERS else text[:MOST_LETTERS] + "…"
