"""Saving a blank workbook to fill in."""

from PySide6.QtWidgets import QPushButton

from cdm_desktop.gui.shell.runner import Job
from cdm_desktop.gui.shell.services import WindowServices
from cdm_desktop.gui.widgets.controls import button
from cdm_desktop.jobs.templates import Template, write_template


def save_template(services: WindowServices, template: Template) -> None:
    test = services.document.test
    if path := services.chooser.new("Save a blank template", template.value, "Excel workbook", ".xlsx"):
        services.runner.start(
            Job(
                "Saving the template",
                lambda task: write_template(template, test, path, task),
                lambda _: None,
            )
        )


def template_button(services: WindowServices, template: Template) -> QPushButton:
    return button("Save a blank template…", lambda: save_template(services, template))
