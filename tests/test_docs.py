"""The manual's commands and examples run, and its links lead somewhere."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import dss
from dss.host import hookspecs
from dss.knowledge import blocks as rule_blocks
from dss.knowledge import vocabulary

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("plugins/*/*.md"))]


def text(page):
    return (ROOT / page).read_text(encoding="utf-8")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text(page), re.MULTILINE | re.DOTALL)


@pytest.fixture
def workplace(tmp_path, monkeypatch, examples):
    shutil.copytree(examples, tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!http|#)([^)#]+)", text(page))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_lists_every_page():
    assert [page.name for page in ROOT.glob("docs/*.md") if f"(docs/{page.name})" not in text("README.md")] == []


def test_the_readmes_first_command_gives_the_diagnosis_that_it_shows(workplace, cli):
    command = re.search(r"\.venv/bin/dss (diagnose .*)", text("README.md"))[1]
    shown = [
        line
        for line in blocks("README.md", "text")[0].splitlines()
        if line.startswith(("Tooth", "Urgency", "Pulp", "Apex"))
    ]
    assert len(shown) == 4
    assert set(shown) <= set(cli(*command.split()).out.splitlines())


def test_the_diagnosing_page_runs(workplace, cli):
    for line in blocks("docs/diagnosing.md", "sh")[0].splitlines():
        assert cli(*shlex.split(line)[1:]).code == 0, line
    assert all((workplace / name).stat().st_size for name in ("report.html", "marked.png", "canals.nii.gz"))
    exec(blocks("docs/diagnosing.md", "python")[0], {})


def test_the_first_steps(workplace, cli):
    page = "docs/first-steps.md"
    (workplace / "visit.yaml").write_text(blocks(page, "yaml")[0], encoding="utf-8")
    dentist, copy, review = ([shlex.split(line)[1:] for line in block.splitlines()] for block in blocks(page, "sh"))
    assert set(blocks(page, "text")[0].splitlines()) <= set(cli(*dentist[0]).out.splitlines())
    assert [cli(*command).code for command in dentist[1:] + copy] == [0, 0, 0]
    old, new = (line[1:] for line in blocks(page, "diff")[0].splitlines())
    formulary = workplace / "clinic" / "formulary.yaml"
    formulary.write_text(text(formulary).replace(old, new), encoding="utf-8")
    assert "phenoxymethylpenicillin" in cli(*review[0]).out
    assert cli(*review[1]).code == 0
    assert "phenoxymethylpenicillin, or else amoxicillin" in " ".join(cli(*review[2]).out.split())
    exec(blocks(page, "python")[0], {})


def test_every_report_field_key_and_hook_is_documented(examples):
    fields = dss.diagnose(examples / "symptoms.yaml", examples / "periapical.png").fields
    hooks = [name for name in vars(hookspecs) if name.startswith("dss_")]
    for page, names in [("diagnosing", fields), ("symptoms", dss.load_rules().vocabulary.keys), ("plugins", hooks)]:
        assert [name for name in names if not re.search(rf"`{name}[`(]", text(f"docs/{page}.md"))] == []


def test_the_visit_files_examples_read():
    diagnoser = dss.Diagnoser()
    one, several = (dss.parse_visit(block, diagnoser.base.vocabulary) for block in blocks("docs/symptoms.md", "yaml"))
    assert diagnoser.diagnose(one).pulpal == "reversible_pulpitis"
    assert diagnoser.reports([several])[0].culprit == "46"


def test_every_setting_of_the_rule_language_is_documented():
    settings = [
        name
        for module in (rule_blocks, vocabulary)
        for group, names in vars(module).items()
        if group.endswith("SETTINGS")
        for name in names
    ]
    assert {name for name in settings if not re.search(rf"\b{name}[`:]", text("docs/rule-language.md"))} == set()


def test_the_plugin_tutorial(workplace):
    page = "docs/plugins.md"
    module, check = blocks(page, "python")
    assert module in text("examples/plugin/dss_exposure.py")
    assert blocks(page, "toml")[0] in text("examples/plugin/pyproject.toml")
    install, init, diagnose = "".join(blocks(page, "sh")).splitlines()

    def python(*arguments):
        environment = os.environ | {"PYTHONPATH": str(workplace / "site")}
        return subprocess.run([sys.executable, *arguments], env=environment, check=True, capture_output=True, text=True)

    python("-m", *install.split(), "--target", "site", "--no-build-isolation", "--no-index")
    python("-m", *init.split())
    for name, heading, addition in zip(
        ("vocabulary", "recommendations"), ("\nimage:\n", "\nrules:\n"), blocks(page, "yaml"), strict=True
    ):
        path = workplace / "my-rules" / f"{name}.yaml"
        path.write_text(text(path).replace(heading, heading + addition), encoding="utf-8")
    assert re.search(r"Check the exposure: \d+% is dark\.", python("-m", *diagnose.split()).stdout)
    python("-c", check)
