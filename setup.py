"""Compile the hot modules with mypyc where a C compiler works, and install plain source if not."""

import itertools
import os
import re
import shutil
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from setuptools import setup
from setuptools.command.build_ext import build_ext
from setuptools.command.build_py import build_py
from setuptools.errors import BaseError, CCompilerError

REFEREE = ("clock", "engine", "gtp", "hai", "live", "loop", "player", "questions", "scoresheet")
HOT = [
    "arena/rules/*.py",
    "arena/games/*/**/*.py",
    *(f"arena/bots/{name}.py" for name in ("proof_tree", "race", "search")),
    *(f"arena/processes/{name}.py" for name in ("evidence", "polling", "process", "traffic")),
    *(f"arena/protocol/{name}.py" for name in ("lookahead", "narrator")),
    *(f"arena/referee/{name}.py" for name in REFEREE),
]
# These gain nothing from compiling, and would only make the install slower.
COLD = re.compile(r"(__init__|\w*drawing|guidance|picture|options|spec)\.py")

# A third of the C is module set-up and glue for calls from Python. Optimising it gains nothing.
SELDOM_RUN = re.compile(r"(?m)^(char CPyDef_\w+_top_level__|PyObject \*CPyPy_\w+)\(.*\{$")
PREAMBLE = """
#ifdef __clang__
#define UNOPTIMISED __attribute__((optnone))
#else
#define UNOPTIMISED __attribute__((optimize("O0")))
#endif
"""


def compiler_works() -> bool:
    from distutils.ccompiler import new_compiler
    from distutils.sysconfig import customize_compiler, get_python_inc

    compiler = new_compiler()
    customize_compiler(compiler)
    with tempfile.TemporaryDirectory() as folder:
        probe = Path(folder, "probe.c")
        probe.write_text("#include <Python.h>\nint probe(void) { return 0; }\n")
        try:
            compiler.compile([str(probe)], output_dir=folder, include_dirs=[get_python_inc()])
        except (BaseError, CCompilerError, OSError):
            return False
    return True


def extensions() -> list:
    # An editable install stays plain, since a compiled module would hide every edit.
    building = {"bdist_wheel", "build", "build_ext", "install"} & set(sys.argv)
    if not building or os.environ.get("HEX_ARENA_COMPILE") == "0":
        return []
    if not compiler_works():
        print("hex-arena: no working C compiler, so installing uncompiled", file=sys.stderr)
        return []
    from mypyc.build import mypycify

    paths = {path for pattern in HOT for path in Path().glob(pattern)}
    flags = ["--config-file=mypyc.ini"]
    # One library, so that calls between modules are direct, from a C file for each module.
    built = mypycify(
        [*flags, *sorted(str(path) for path in paths if not COLD.fullmatch(path.name))],
        opt_level="2",
        debug_level="0",
        group_name="arena.native",
        multi_file=True,
    )
    library = max(built, key=lambda extension: len(extension.sources))
    library.include_dirs = [*library.include_dirs, "build/arena"]
    library.extra_compile_args = [*library.extra_compile_args, "-fvisibility=hidden"]
    library.sources = bundled(library.sources, os.cpu_count() or 1)
    return built


def bundled(sources: list[str], count: int) -> list[str]:
    """The modules' C files in one bundle for each core, so that headers are read only once each."""
    modules = sorted(source for source in sources if "__native_arena" in source)
    sizes = list(itertools.accumulate(map(os.path.getsize, modules)))
    bundles: dict[str, str] = {}
    for module, size in zip(modules, sizes):
        name = f"build/bundle{(size - 1) * count // sizes[-1]}.c"
        bundles[name] = bundles.get(name, PREAMBLE) + SELDOM_RUN.sub(
            r"UNOPTIMISED \g<0>", Path(module).read_text()
        )
    for name, text in bundles.items():
        Path(name).write_text(text)
    return [*bundles, *(source for source in sources if source not in modules)]


class BuildWithStarters(build_py):
    """Ships the starter bots inside the package, for `arena new`."""

    def run(self) -> None:
        package = Path(self.build_lib, "arena")
        shutil.rmtree(package, ignore_errors=True)  # an earlier build may hold deleted modules
        super().run()
        built = shutil.ignore_patterns("bot", "*.class", "*.jar", "__pycache__", "results")
        shutil.copytree("engines", package / "starters", ignore=built)


class BuildInParallel(build_ext):
    """setuptools builds extensions side by side, but the files of one extension in turn."""

    def build_extensions(self) -> None:
        self.parallel = os.cpu_count()
        compile_all = self.compiler.compile
        with ThreadPoolExecutor(self.parallel) as threads:

            def compile_each(sources: list[str], **options: object) -> list[str]:
                return list(threads.map(lambda c: compile_all([c], **options)[0], sources))

            self.compiler.compile = compile_each
            super().build_extensions()


setup(
    ext_modules=extensions(),
    cmdclass={"build_py": BuildWithStarters, "build_ext": BuildInParallel},
)
