from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QTextDocument

from cdm_desktop.gui.shell.manual import PICTURE_WIDTH, Manual


def test_the_manual_opens_from_the_help_menu_and_its_links_and_pictures_work(user, qtbot):
    next(action for action in user.window.findChildren(QAction) if action.text() == "&Manual").trigger()
    manual = user.window.findChild(Manual)
    qtbot.waitExposed(manual)
    link = manual.pages.document().find("first diagnosis")
    link.setPosition(link.position() - 5)
    qtbot.mouseClick(manual.pages.viewport(), Qt.LeftButton, pos=manual.pages.cursorRect(link).center())
    assert manual.pages.toPlainText().startswith("A first diagnosis")
    picture = manual.pages.document().resource(QTextDocument.ImageResource, "images/canvas.png")
    assert picture.width() == PICTURE_WIDTH
    manual.pages.backward()
    assert manual.pages.toPlainText().startswith("The manual")
