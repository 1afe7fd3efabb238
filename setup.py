"""Compile the hot modules with mypyc where a C compiler works, and install plain source if not."""

import os
import shutil
import sys
import tempfile
from pathlib import Path

from setuptools import setup
from setuptools.command.build_ext import build_ext
from setuptools.command.build_py import build_py
from setuptools.errors import BaseError, CCompilerError

HOT = [
    "arena/rules/*.py",
    "arena/games/**/*.py",
    "arena/bots/search.py",
    "arena/protocol/narrator.py",
    "arena/protocol/spelling.py",
    *(f"arena/referee/{name}.py" for name in ("clock", "gtp", "hai", "player", "process", "table")),
]
# These gain nothing from compiling, and would only make the install slower.
COLD = {"__init__.py", "drawing.py", "picture.py", "registry.py"}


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

    paths = {path for pattern in HOT for path in Path().glob(pattern) if path.name not in COLD}
    flags = ["--config-file=", "--follow-imports=silent", "--ignore-missing-imports"]
    return mypycify(
        [*flags, *sorted(map(str, paths))],
        opt_level="2",
        debug_level="0",
        group_name="arena.native",
    )


class BuildWithStarters(build_py):
    """Ships the starter bots inside the package, for `arena new`."""

    def run(self) -> None:
        package = Path(self.build_lib, "arena")
        shutil.rmtree(package, ignore_errors=True)  # an earlier build may hold deleted modules
        super().run()
        if Path("engines").is_dir():
            built = shutil.ignore_patterns("bot", "*.class", "__pycache__", "results")
            shutil.copytree("engines", package / "starters", ignore=built)


class BuildInParallel(build_ext):
    def finalize_options(self) -> None:
        super().finalize_options()
        self.parallel = os.cpu_count()


setup(
    ext_modules=extensions(),
    cmdclass={"build_py": BuildWithStarters, "build_ext": BuildInParallel},
)
