from PySide6.QtCore import QPointF, Qt


def test_the_first_layout_puts_prerequisites_to_the_left_and_no_skill_on_another(on_canvas):
    user = on_canvas
    arrows = user.project.prerequisites.arrows
    assert arrows
    assert all(user.skill(before).x() < user.skill(after).x() for before, after in arrows)
    skills = set(user.window.prerequisites.scene.skills.values())
    assert not any(skills & set(skill.collidingItems()) for skill in skills)


def test_a_cycle_is_refused_and_named(on_canvas):
    user = on_canvas
    before = user.project
    user.draw_arrow("Mixed numbers", "Equivalent fractions")
    assert user.project is before
    for words in ("cycle", "Mixed numbers", "Equivalent fractions", "Adding fractions"):
        assert words in user.message


def test_a_skill_dropped_on_another_adds_an_arrow_and_goes_back(on_canvas):
    user = on_canvas
    place = user.skill("Mixed numbers").pos()
    user.drag(place, user.skill("Word problems").pos())
    assert ("Mixed numbers", "Word problems") in user.project.prerequisites.arrows
    assert user.skill("Mixed numbers").pos() == place


def test_a_moved_skill_keeps_its_place_in_the_project_and_undo_puts_it_back(on_canvas):
    user = on_canvas
    skill = user.skill("Equivalent fractions")
    place = skill.pos()
    user.drag(place, place + QPointF(0, 90))
    assert abs(skill.y() - place.y() - 90) < 2
    assert user.project.skills[0].position == (skill.x(), skill.y())
    user.shortcut(Qt.Key.Key_Z)
    assert skill.pos() == place
    assert not user.window.isWindowModified()


def test_a_clicked_arrow_is_deleted_with_the_delete_key(on_canvas, qtbot):
    user, arrow = on_canvas, ("Adding fractions", "Mixed numbers")
    step = user.window.prerequisites
    others = set(user.project.prerequisites.arrows) - {arrow}
    point = step.canvas.mapFromScene(step.scene.arrows[arrow].path().pointAtPercent(0.8))
    qtbot.mouseClick(step.canvas.viewport(), Qt.MouseButton.LeftButton, pos=point)
    assert "Delete arrow" in user.buttons()
    qtbot.keyClick(step.canvas, Qt.Key.Key_Delete)
    assert set(user.project.prerequisites.arrows) == set(step.scene.arrows) == others
