"""Each recipe builds and runs a real program, in the sandbox."""

import dataclasses
import os
import subprocess

import pytest
from harness import need

from arena.config.model import ProgramKeys
from arena.processes.build import build
from arena.processes.causes import likely_cause
from arena.processes.launch import command_line
from arena.processes.runtimes import environment
from arena.processes.sandbox import confine
from arena.processes.spec import EngineSpec
from arena.programs.entries import read_entry
from arena.referee.jobs import Setup

pytestmark = pytest.mark.once
SETUP = Setup({}, {})
C = 'int puts(const char *);\nint main(void) { return puts("hi") < 0; }\n'
RUST = 'fn main() { println!("hi"); }'
CARGO = '[package]\nname = "mine"\nversion = "0.1.0"\nedition = "2021"\n'
CMAKE = "cmake_minimum_required(VERSION 3.10)\nproject(mine C)\nadd_executable(mine src/a.c)\n"
BLANKS = 'set_target_properties(mine PROPERTIES OUTPUT_NAME "my bot")'
JAVA = "public class Bot { public static void main(String[] a) { System.out.println(%s); } }"


def prepared(folder, files, sandbox=True, **keys):
    if sandbox:
        need("bwrap")
    for path, text in files.items():
        (folder / "in" / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / "in" / path).write_bytes(text.encode() if isinstance(text, str) else text)
    entry = read_entry(folder / "in", ProgramKeys())
    entry.write(folder / "copy")
    spec = EngineSpec("a", tuple(entry.command), str(folder / "copy"), sandbox=sandbox, copy="1")
    spec = dataclasses.replace(spec, build=tuple(entry.build or ()), **keys)
    return spec, build(spec, SETUP, 200).problem if spec.build else None


def played(folder, files, **keys):
    spec, problem = prepared(folder, files, **keys)
    assert problem is None
    words = confine(command_line(spec), spec, SETUP) if spec.sandbox else command_line(spec)
    env = {} if spec.sandbox else environment(spec, os.environ)
    done = subprocess.run(words, env=env, cwd=spec.folder, capture_output=True, text=True)
    return done.stdout.strip() or done.stderr + likely_cause(spec, done.stderr)


def case(tool, name, files):
    slow = [pytest.mark.slow] if tool in ("cargo", "cmake", "javac", "rustc") else []
    return pytest.param(tool, files, id=name, marks=slow)


PROGRAMS = [
    case("sh", "data-beside-src", {"src/main.py": "print(open('data/w').read())", "data/w": "hi"}),
    case("sh", "own-folder", {"a b/bot.py": "import numpy; print(open('../w').read())", "w": "hi"}),
    case(
        "sh", "script", {"bot.yaml": "command: sh go", "go": "python3 -c 'import arena'&&echo hi"}
    ),
    case("node", "module", {"x/main.mjs": "import 'fs'; console.log('hi')", "w": ""}),
    case("cc", "new-c", {"src/main.c": '#include "n.h"\n' + C, "include/n.h": "int n = 1'000;"}),
    case("cc", "odd-name", {"-my bot (1).c": "typedef int bool;\n" + C}),
    case("cc", "upper-case-c", {"A.C": C}),
    case("c++", "mixed-case-c++", {"a.Cpp": 'extern "C" ' + C}),
    case("node", "upper-case-module", {"a b/@2.MJS": "import 'fs'; console.log('hi')", "w": ""}),
    case("sh", "library's-name", {"arena.py": "import arena; arena.VERSION; print('hi')"}),
    case("javac", "java-letters", {"a (1).java": (JAVA % '"hi"').replace("Bot", "Größe$2")}),
    case("c++", "new-c++", {"main.cc": 'template <class T> concept A = true;\nextern "C" ' + C}),
    case("c++", "old-c++", {"bot.cpp": 'int concept;\nextern "C" ' + C}),
    case("rustc", "rust", {"-my bot (1).rs": RUST}),
    case("cargo", "cargo", {"Cargo.toml": CARGO, "src/main.rs": RUST}),
    case(
        "cargo",
        "own-cargo-line",
        {
            "Cargo.toml": CARGO,
            "src/main.rs": RUST,
            "bot.yaml": "build: cargo build --offline\ncommand: target/debug/mine",
        },
    ),
    case("cmake", "cmake", {"CMakeLists.txt": CMAKE + BLANKS, "src/a.c": C}),
    case(
        "javac",
        "java-package",
        {
            "pom.xml": "",
            "src/main/java/edu/ai/Bot.java": "package edu.ai;\n" + JAVA % "edu.util.Words.HI",
            "src/main/java/edu/util/Words.java": b"// caf\xe9\npackage edu.util;\n"
            b'public class Words { public static String HI = "hi"; }',
            "src/test/java/edu/ai/BotTest.java": "import org.junit.Test;",
        },
    ),
]


@pytest.mark.parametrize(("tool", "files"), PROGRAMS)
def test_it_is_built_and_run(tmp_path, tool, files):
    need(tool)
    assert played(tmp_path, files) == "hi"


@pytest.mark.slow
def test_a_project_with_two_programs_must_call_one_bot(tmp_path):
    need("cmake")
    files = {"CMakeLists.txt": CMAKE + "add_executable(other src/a.c)", "src/a.c": C}
    assert "it makes 2 programs, so call one bot" in prepared(tmp_path / "a", files)[1]
    files["CMakeLists.txt"] += "\nadd_executable(bot src/a.c)"
    assert played(tmp_path / "b", files) == "hi"


@pytest.mark.parametrize("sandbox", [False, True])
@pytest.mark.parametrize("tool", ["node", pytest.param("javac", marks=pytest.mark.slow)])
def test_a_runtime_knows_the_memory_limit(tmp_path, tool, sandbox):
    need(tool)
    files = {
        "node": {"bot.js": "console.log(require('v8').getHeapStatistics().heap_size_limit)"},
        "javac": {"Bot.java": JAVA % "Runtime.getRuntime().maxMemory()"},
    }[tool]
    assert 256 < int(played(tmp_path, files, sandbox=sandbox, memory=2**29)) / 2**20 < 420


@pytest.mark.slow
def test_java_starts_with_a_first_heap_above_the_memory_limit(tmp_path):
    need("javac")
    keys = "build: javac Bot.java\ncommand: java -Xms1g Bot"
    assert played(tmp_path, {"Bot.java": JAVA % '"hi"', "bot.yaml": keys}, memory=2**29) == "hi"


def test_an_old_node_is_given_only_the_options_that_it_takes(tmp_path):
    old = tmp_path / "node"
    old.write_text('#!/bin/sh\ncase "$NODE_OPTIONS" in *semi-space*) exit 9;; esac')
    old.chmod(0o755)
    for command, path in [("node", str(tmp_path)), ("sh", str(tmp_path)), (str(old), "")]:
        env = environment(EngineSpec("a", (command,), memory=2**29), {"PATH": path})
        assert env["NODE_OPTIONS"] == "--max-old-space-size=355"


def test_a_missing_package_is_told_that_no_requirements_are_installed(tmp_path):
    files = {"requirements.txt": "no-such==2", "bot.py": "import no_such"}
    assert "no requirements.txt is read" in played(tmp_path, files)
