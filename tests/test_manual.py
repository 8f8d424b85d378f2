import re
import shlex
import shutil
from pathlib import Path

import pandas as pd
from click.testing import CliRunner

from cdm_desktop.cli import cdm
from cdm_desktop.domain.resources import resource

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def links(page):
    targets = re.findall(r"\]\(([^)#]+)", page.read_text("utf-8"))
    return {(page.parent / target).resolve() for target in targets if not target.startswith("http")}


def test_every_link_leads_somewhere_and_every_page_is_in_the_contents():
    assert [(page.name, target.name) for page in PAGES for target in links(page) if not target.exists()] == []
    assert set(PAGES[1:]) - links(ROOT / "docs/README.md") == {ROOT / "docs/README.md"}


def test_the_commands_and_examples_run(qapp, tmp_path, monkeypatch):
    shutil.copytree(resource("sample"), tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    answers = pd.read_csv(Path("responses.csv").rename("answers.csv"), dtype=str)
    for name, rows in ("late", answers[:2]), ("class", answers[:25]):
        rows.assign(**{"Student ID": "9" + rows["Student ID"], "Class": "5D"}).to_csv(
            f"{name}.csv", index=False
        )

    ran, names = 0, {}
    for page in PAGES:
        for language, code in re.findall(r"```(sh|python)\n(.*?)```", page.read_text("utf-8"), re.DOTALL):
            if language == "python":
                exec(code, names)
            for line in re.findall(r"^cdm (.*)", code, re.MULTILINE):
                result = CliRunner().invoke(cdm, shlex.split(line, comments=True))
                assert result.exit_code == 0, (page.name, line, result.output)
                ran += 1
    assert ran >= 7
    assert len(names["one_class"].mastery) == 25
