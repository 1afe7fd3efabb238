"""The shipped tournament files, and the examples in the docs."""

import doctest
import importlib
import re
import shlex
import subprocess
import sys

import pytest
import yaml
from harness import ROOT
from model_service import KEY, ModelService

from arena.cli.app import COMMANDS
from arena.config.document import parse
from arena.config.model import Engine, Tournament, validate
from arena.games.registry import game_ids

PAGES = sorted([ROOT / "README.md", *ROOT.glob("docs/**/*.md"), *ROOT.glob("protocol/*.md")])


def play_briefly(desk, text):
    """A tournament as written, but with one deal and hardly any thinking."""
    keys = {**yaml.safe_load(text), "deals": 1, "time": {"nodes": 2}, "name": "cup", "seed": 1}
    (desk.folder / "cup.yaml").write_text(yaml.safe_dump(keys))
    desk.command("run", "cup.yaml", "--fresh")
    run = desk.load()
    assert (len(run.games) > 0, run.forfeits.detail.tolist()) == (True, [])
    desk.command("verify", "results/cup")


@pytest.mark.once
@pytest.mark.parametrize("path", sorted(ROOT.glob("tournaments/*.yaml")), ids=lambda p: p.stem)
@pytest.mark.slow
def test_a_shipped_tournament(desk, path):
    text = path.read_text().replace("../", f"{ROOT}/")
    play_briefly(desk, re.sub(r"file: (?=\S+\.txt)", f"file: {path.parent}/", text))


def test_every_game_has_its_file_and_its_page():
    for game in game_ids():
        assert (ROOT / f"tournaments/{game}.yaml").exists()
        assert (ROOT / f"docs/games/{game}.md").exists()


@pytest.mark.once
def test_the_demo_has_mcts_on_top(desk):
    shown = desk.command("run", ROOT / "tournaments/demo.yaml").stdout
    assert shown.splitlines()[2].startswith("mcts")


def anchors(page):
    """The anchors that GitHub gives to a page's headings."""
    prose = re.sub(r"(?ms)^```.*?^```", "", page.read_text())
    headings = re.findall(r"(?m)^#+ (.*)", prose)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.once
def test_every_link_leads_to_its_file_and_heading():
    broken = []
    for page in [*PAGES, ROOT / "CHANGELOG.md", *ROOT.glob("arena/games/rulebooks/*.md")]:
        for path, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]*))?\)", page.read_text()):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {path}#{anchor}")
    assert broken == []


@pytest.fixture
def markdown(page):
    """A page's text. Any engine that asks a language model is pointed at a stand-in."""
    text = page.read_text()
    if "base_url:" not in text:
        yield text
        return
    pytest.importorskip("openai")
    with ModelService() as service:
        env = f"env: {{OPENAI_API_KEY: {KEY}, no_proxy: 127.0.0.1}}"
        text, count = re.subn(r'base_url: "\S+"}', f'base_url: "{service.url}"}}\n    {env}', text)
        assert count == text.count("base_url:")
        yield text
        assert service.asked


@pytest.mark.once
@pytest.mark.slow
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_the_examples_of_a_page(desk, page, markdown):
    """A block that opens with `# NAME` is a file. Python and `console` blocks run in order."""
    for language, text in re.findall(r"(?ms)^```(\w+)\n(.*?)^```", markdown):
        named = re.match(r"# (\S+\.\w+)\n", text)
        if language == "yaml" and "engines:" in text and "game" in text:
            validate(parse(text, page.name))
        if named:
            (desk.folder / named[1]).write_text(text)
        elif language == "python":
            subprocess.run([sys.executable, "-P", "-c", text], cwd=desk.folder, check=True)
        elif language == "console":
            for command in re.findall(r"(?m)^\$ (.*)", text):
                words = shlex.split(command, comments=True)
                if words[0] == "arena":
                    desk.command(*words[1:])
                else:
                    subprocess.run(command, shell=True, cwd=desk.folder, check=True)


@pytest.mark.parametrize(
    "module",
    [
        "games.registry",
        "protocol.handshake",
        "protocol.info",
        "protocol.time_control",
        "ratings.frame",
        "ratings.sequential",
    ],
)
def test_docstring_examples(module):
    outcome = doctest.testmod(importlib.import_module(f"arena.{module}"))
    assert (outcome.failed, outcome.attempted > 0) == (0, True)


@pytest.mark.once
@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_has_an_example_and_is_in_the_manual(desk, command):
    assert f"arena {command}" in desk.command(command, "--help").stdout.partition("Example:")[2]
    assert f"`arena {command}" in (ROOT / "docs/commands.md").read_text()


def test_every_key_is_in_the_manual():
    manual = (ROOT / "docs/tournament-file.md").read_text()
    assert [
        key for key in (*Tournament.key_names(), *Engine.key_names()) if f"`{key}`" not in manual
    ] == ["bot"]  # it is for `arena.run` alone
