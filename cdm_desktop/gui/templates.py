"""Saving a blank workbook to fill in."""

from PySide6.QtWidgets import QPushButton

from cdm_desktop.gui.desk import Desk
from cdm_desktop.gui.parts import button
from cdm_desktop.gui.runner import Job
from cdm_desktop.jobs.templates import Template, write_template


def save_template(desk: Desk, template: Template) -> None:
    project = desk.document.project
    if path := desk.chooser.new("Save a blank template", template.value, "Excel workbook", ".xlsx"):
        desk.runner.start(
            Job(
                "Saving the template",
                lambda task: write_template(template, project, path, task),
                lambda _: None,
            )
        )


def template_button(desk: Desk, template: Template) -> QPushButton:
    return button("Save a blank template…", lambda: save_template(desk, template))
