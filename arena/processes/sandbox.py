"""Confines an engine with bubblewrap."""

import functools
import json
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path

from arena.errors import ArenaError, InputError
from arena.games.registry import FILES_VARIABLE, file_of, plug_in_code
from arena.processes import installations
from arena.processes.installations import COMPILERS, RUNTIMES, real_tool
from arena.processes.launch import SYSTEM_PATH, expanded, listed_files, named_files
from arena.processes.limits import MAX_THREADS, SANDBOX_STORES
from arena.processes.runtimes import environment
from arena.processes.spec import EngineSpec, Surroundings

TEMPORARY_BYTES = 256 * 2**20
_SYSTEM = [Path(f"/{name}") for name in ("usr", "bin", "sbin", "lib", "lib32", "lib64", "etc")]
_APPARMOR = (
    "AppArmor forbids it, as on Ubuntu 24.04. Install the package 'apparmor-profiles', copy "
    "/usr/share/apparmor/extra-profiles/bwrap-userns-restrict to /etc/apparmor.d, and run "
    "'systemctl reload apparmor'"
)
_CONTAINER = (
    "In a container, give Docker --security-opt for each of seccomp=unconfined, "
    "apparmor=unconfined and systempaths=unconfined. Elsewhere, allow user namespaces, as with "
    "'sysctl user.max_user_namespaces=10000'"
)


def _no_sandbox(cause: str) -> ArenaError:
    return ArenaError(
        f"there is no sandbox on this machine: {cause}.\n"
        "Programs that you trust with all your files can play without one: write "
        "'engine_defaults: {sandbox: false}', or give --no-sandbox to 'arena check'"
    )


def tried_walls() -> tuple[str, ...]:
    """The part of the command that is the same for all engines. Raises `ArenaError`."""
    bwrap = shutil.which("bwrap")
    if bwrap is None:
        raise _no_sandbox("it needs Linux and bubblewrap, so install the package 'bubblewrap'")
    for size in (["--size", str(TEMPORARY_BYTES)], []):  # bubblewrap has --size from 0.7 on
        words = [bwrap, "--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"]
        for folder in _SYSTEM:
            words += ["--ro-bind-try", str(folder), str(folder)]
        words += ["--proc", "/proc", "--dev", "/dev"]
        for store in SANDBOX_STORES:
            words += [*size, "--tmpfs", store]
        words += ["--remount-ro", "/dev"]
        trial = subprocess.run([*words, "/bin/true"], capture_output=True, env={})
        if trial.returncode == 0:
            return tuple(words)
    said = trial.stderr.decode(errors="replace").strip().rstrip(".")
    raise _no_sandbox(f"{said}. {_APPARMOR if re.search('RTM_NEW|uid map', said) else _CONTAINER}")


_walls = functools.cache(tried_walls)


def require_sandbox() -> None:
    """Refuses a run before it starts."""
    try:
        _walls()
    except ArenaError as error:
        raise InputError(str(error)) from None


def _within(path: Path, folders: Iterable[Path]) -> bool:
    return any(map(path.is_relative_to, folders))


def _installed(programs: Iterable[Path], setup: Surroundings) -> list[Path]:
    private = {Path.home(), Path.home() / ".local", *map(Path, setup.secrets)}
    private |= {Path(e.folder) for e in setup.engines.values() if not (e.builtin or e.copy)}
    private = {place.resolve() for place in private}
    return [path for one in programs for path in installations.installation(one, private)]


def _python(setup: Surroundings) -> tuple[list[Path], dict[str, str]]:
    """What the arena's Python needs for the kit and the games: files, and variables."""
    games = setup.games
    code = [path for game in games for path in plug_in_code(game)]
    # A game may mention a secret, and may itself lie in the folder of the entries.
    secrets = [Path(secret).resolve() for secret in setup.secrets]
    secrets = [secret for secret in secrets if not any(p.is_relative_to(secret) for p in code)]
    helpers = [p for p in map(Path, setup.game_files) if not _within(p.resolve(), secrets)]
    shown = [*installations.python_files(), *code, *helpers]
    places = [Path(__file__).parents[2], *installations.libraries()]
    return shown, {
        "PYTHONPATH": os.pathsep.join(map(str, places)),
        FILES_VARIABLE: json.dumps({game: file for game in games if (file := file_of(game))}),
    }


def _forbidden(spec: EngineSpec, setup: Surroundings, runtime: list[Path]) -> list[Path]:
    """The arena's secrets, and the other engines' files that this one does not share."""
    folder = Path(spec.folder).resolve()
    runtime = [path.resolve() for path in runtime]
    own = [folder, *runtime, *(path.resolve() for path in named_files(spec).values())]
    theirs = set()
    for other in () if spec.copy else setup.engines.values():
        # Stored copies are inside the results, which are a secret as a whole.
        if other.name != spec.name and not (other.builtin or other.copy):
            files = [path.resolve() for path in named_files(other).values()]
            files = [path for path in files if not _within(path, [*_SYSTEM, *runtime])]
            theirs |= {Path(other.folder).resolve(), *files, *(path.parent for path in files)}
    hidden = {path for path in theirs if not any(mine.is_relative_to(path) for mine in own)}
    hidden |= {Path(secret).resolve() for secret in setup.secrets} - {folder}
    return list(hidden)


def _thread_cap() -> list[str]:
    """A hard cap above the one that `limits` samples. Older kernels would count all the user's."""
    prlimit = shutil.which("prlimit", path=SYSTEM_PATH)
    kernel = [int(number) for number in re.findall(r"\d+", os.uname().release)[:2]]
    return [prlimit, f"--nproc={2 * MAX_THREADS}"] if prlimit and kernel >= [5, 14] else []


def _mounts(shown: Iterable[Path], hidden: Iterable[Path], writable: Path | None) -> list[str]:
    """Outer folders come first, so the innermost rule holds: an entry's copy is in the results."""
    shown = set(shown)
    rules = {path.resolve(): True for path in shown} | dict.fromkeys(hidden, False)
    seen = dict.fromkeys(_SYSTEM, True)

    def visible(path: Path) -> bool:
        return next((seen[place] for place in (path, *path.parents) if place in seen), False)

    words, emptied = [], [Path("/")]
    for path, show in sorted(rules.items()):
        if (show == visible(path) and path != writable) or not path.exists():
            continue
        seen[path] = show
        if show:
            words += ["--bind" if path == writable else "--ro-bind", str(path), str(path)]
        elif path.is_dir():
            words += ["--tmpfs", str(path)]
            emptied.append(path)
        else:
            words += ["--ro-bind", os.devnull, str(path)]
    links = {link: text for path in shown for link, text in installations.detours(path).items()}
    for link, text in links.items():
        words += [] if visible(link) else [*(["--symlink", text] if text else ["--dir"]), str(link)]
    return words + [word for path in emptied for word in ("--remount-ro", str(path))]


def confine(
    command: list[str], spec: EngineSpec, setup: Surroundings, writable: bool = False
) -> list[str]:
    """The command line that runs `command` in a sandbox. Start it with an empty environment."""
    walls, folder = _walls(), Path(spec.folder).resolve()
    names = () if spec.builtin else (*RUNTIMES, *(COMPILERS if writable else ()))
    program = Path(command[0])
    if spec.command[0] in (*RUNTIMES, *COMPILERS, "cargo", "javac"):
        program = real_tool(spec.command[0]) or program
    tools = [tool for name in names if (tool := real_tool(name))]
    search = [*(str(tool.parent) for tool in tools), SYSTEM_PATH]
    # The system's own may be a link to an installation elsewhere, such as /opt.
    tools += [Path(found) for name in names if (found := shutil.which(name, path=SYSTEM_PATH))]
    # An entrant writes its own command and may build a link, and neither must open another file.
    its_own = spec.copy and _within(program, [Path(spec.folder), folder])
    is_python = command[0] == sys.executable
    runtime = _installed(tools if its_own or is_python else [program, *tools], setup)
    env = {"HOME": "/tmp", "TMPDIR": "/tmp", "LANG": "C.UTF-8"}
    if spec.copy or sys.executable in command:
        files, variables = _python(setup)
        runtime, env = runtime + files, env | variables
        # In an entry's scripts, too, `python3` is the one that has numpy and the kit.
        in_venv = sys.prefix != sys.base_prefix
        search.insert(0 if in_venv else len(search), os.path.dirname(sys.executable))
    if writable:
        env["CARGO_BUILD_JOBS"] = "4"  # one for each core may pass the limit on threads
    shown = [*runtime, *([] if spec.builtin else [Path(spec.folder)])]
    hidden = _forbidden(spec, setup, runtime)
    if not spec.copy:
        words = [*named_files(spec).keys() - {spec.command[0]}, *listed_files(spec)]
        paths = [Path(spec.folder, expanded(word)) for word in words]
        # A pattern such as `*` may match a secret too.
        shown += [path for path in paths if not _within(path.resolve(), hidden)]
    words = [*walls, *_mounts(shown, hidden, folder if writable else None)]
    words += ["--chdir", "/tmp" if spec.builtin else str(folder)]
    # The engine's variables apply inside only: LD_PRELOAD must not reach bubblewrap itself.
    for name, value in environment(spec, {**env, "PATH": os.pathsep.join(search)}).items():
        words += ["--setenv", name, value]
    return [*words, "--", *_thread_cap(), str(program), *command[1:]]
