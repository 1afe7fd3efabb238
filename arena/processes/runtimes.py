"""Tells the runtimes that collect garbage how much memory an engine may use."""

import functools
import os
import shutil
import subprocess
from collections.abc import Mapping

from arena.processes.spec import EngineSpec

_MB = 2**20


@functools.cache
def _node_takes(flag: str, name: str, path: str | None) -> bool:
    """An old Node, such as that of Ubuntu 22.04, refuses to start with some `NODE_OPTIONS`."""
    node, env = shutil.which(name, path=path), {**os.environ, "NODE_OPTIONS": flag}
    return not (node and subprocess.run([node, "-v"], env=env, capture_output=True).returncode)


def environment(spec: EngineSpec, inherited: Mapping[str, str]) -> dict[str, str]:
    """An engine's variables. Untold, a runtime sizes its heap by the machine, and lets garbage
    grow past the limit. Variables reach it whatever command or script starts it."""
    env = {**inherited, **spec.env}
    if not spec.memory:
        return env
    limit = spec.memory // _MB
    heap = max(limit // 2, int(0.85 * limit) - 80, 8)  # the rest is for the runtime itself
    young = f" --max-semi-space-size={min(max(limit // 64, 1), 16)}"
    # An untrusted engine's own file must not be run here, outside its sandbox.
    named = (
        not (spec.copy or spec.sandbox)
        and os.path.isabs(spec.command[0])
        and spec.command[0].endswith("/node")
    )
    if not _node_takes(young, spec.command[0] if named else "node", env.get("PATH")):
        young = ""
    flags = {
        # Unlike -Xmx, these give way to a larger -Xms, with which Java would not start.
        "JAVA_TOOL_OPTIONS": f"-XX:ErgoHeapSizeLimit={heap}m -XX:MaxRAMPercentage=100.0",
        "NODE_OPTIONS": f"--max-old-space-size={heap}{young}",
    }
    for name, ours in flags.items():  # the last flag wins
        env[name] = " ".join(filter(None, [inherited.get(name), ours, spec.env.get(name)]))
    sizes = {"GOMEMLIMIT": f"{heap}MiB", "DOTNET_GCHeapHardLimit": f"{heap * _MB:x}"}
    return env | {name: size for name, size in sizes.items() if name not in spec.env}
