"""Tells the runtimes that collect garbage how much memory an engine may use."""

from collections.abc import Mapping

from arena.processes.spec import EngineSpec

_MB = 2**20


def environment(spec: EngineSpec, inherited: Mapping[str, str]) -> dict[str, str]:
    """An engine's variables. Untold, a runtime sizes its heap by the machine, and lets garbage
    grow past the limit. Variables reach it whatever command or script starts it."""
    env = {**inherited, **spec.env}
    if not spec.memory:
        return env
    limit = spec.memory // _MB
    heap = max(limit // 2, int(0.85 * limit) - 80, 8)  # the rest is for the runtime itself
    young = min(max(limit // 64, 1), 16)
    flags = {
        "JAVA_TOOL_OPTIONS": f"-Xmx{heap}m",
        "NODE_OPTIONS": f"--max-old-space-size={heap} --max-semi-space-size={young}",
    }
    for name, ours in flags.items():  # the last flag wins
        env[name] = " ".join(filter(None, [inherited.get(name), ours, spec.env.get(name)]))
    sizes = {"GOMEMLIMIT": f"{heap}MiB", "DOTNET_GCHeapHardLimit": f"{heap * _MB:x}"}
    return env | {name: size for name, size in sizes.items() if name not in spec.env}
