"""A format's summary in words, for the terminal and the pages alike."""

import json
import os
import shlex
from typing import TYPE_CHECKING

from arena.formats.summary import (
    CONFIRMATION,
    PlayedTable,
    Ratio,
    Round,
    RoundsSummary,
    Size,
    SprtSummary,
    Stage,
    Summary,
    TuneSummary,
)

if TYPE_CHECKING:
    from arena.analysis.run import Run

_MOST_VALUES_IN_LINE = 6
_DECIDED = {"seeding": "a tie, decided by seeding", "withdrawal": "decided by a withdrawal"}
MEANINGS = {
    "Elo": "Elo is the gap between the two, with its 95% interval.",
    "Normalized Elo": "Normalized Elo measures it by the spread of the results.",
    "LOS": "LOS is the likelihood that the first is the stronger.",
    "Pairs by points": "A pair is one deal, played from each side.",
    "Distinct deals": "A deal that repeats another move for move is no evidence.",
    "LLR": "The log-likelihood ratio (LLR) weighs H1, the higher bound, against H0, and the test "
    "stops at either dashed line.",
}


def size_note(size: Size) -> str:
    """What follows a count of the games."""
    if size.tiebreak_deals:
        return f", and up to {size.tiebreak_deals} more deals for each tied match"
    return "" if size.bound == "exactly" else f" {size.bound}"


def stage_words(stage: Stage) -> str:
    if isinstance(stage, Round):
        return f"round {stage.number} of {stage.of}"
    if isinstance(stage, Ratio):
        return f"LLR {stage.llr:.2f} ({stage.lower:.2f}, {stage.upper:.2f})"
    if isinstance(stage, str):
        return "waiting for a new version"
    values = list((stage or {}).items())[:_MOST_VALUES_IN_LINE]
    return " ".join(f"{name}={value:.4g}" for name, value in values)


def _described(test: SprtSummary, name: str) -> str:
    details = [f"commit {test.commits[name][:10]}"] if name in test.commits else []
    details += [f"time {test.own_times[name]}"] if name in test.own_times else []
    return f"{name} ({', '.join(details)})" if details else name


def headline(test: SprtSummary) -> str:
    patch, baseline = _described(test, test.patch), _described(test, test.baseline)
    keys = test.hypotheses
    return f"SPRT of {patch} against {baseline}: {keys.elo0:g} or {keys.elo1:g} {keys.model} Elo"


def figures(test: SprtSummary) -> dict[str, str]:
    state = test.state
    pairs = zip(("0", "0.5", "1", "1.5", "2"), state.counts if len(state.counts) == 5 else ())
    results = f"{state.wins} wins, {state.draws} draws, {state.losses} losses"
    values = {
        "Elo": f"{state.elo:z.1f} ({state.elo_low:z.1f} to {state.elo_high:z.1f})",
        "Normalized Elo": f"{state.nelo:z.1f} ({state.nelo_low:z.1f} to {state.nelo_high:z.1f})",
        "LOS": f"{state.los:.1%}",
        "Results": results if state.counts else "",  # with payoffs, wins say nothing
        "Pairs by points": ", ".join(f"{points}: {count}" for points, count in pairs),
        "Distinct deals": f"{test.distinct} of {len(state.course)}" if state.repeated else "",
        "LLR": f"{state.llr:.2f} ({state.lower:.2f}, {state.upper:.2f})",
    }
    return {name: text for name, text in values.items() if text}


def verdict(test: SprtSummary) -> str:
    low, high = f"{test.hypotheses.elo0:g}", f"{test.hypotheses.elo1:g}"
    return {
        "h1": f"H1 accepted: {test.patch} passes, its gain being nearer {high} than {low}.",
        "h0": f"H0 accepted: {test.patch} fails, its gain being nearer {low} than {high}.",
        "changed": "No verdict: an engine's files changed during the test.",
        "repeats": f"No verdict: there were only {test.distinct} distinct deals, and the rest "
        "repeated them. Give the test more openings.",
        "cap": f"No verdict: the test reached its cap of {len(test.state.course)} deals.",
        None: "No verdict yet.",
    }[test.state.verdict or test.given_up]


def remark(table: PlayedTable) -> str:
    return _DECIDED.get(table.decided_by or "", "") if table.engines[1:] else "bye"


def _yaml_key(name: str) -> str:
    return name if name.replace(" ", "_").isidentifier() else json.dumps(name)


def conclusion(summary: Summary) -> list[str]:
    """Lines that say how the run came out, where a table does not."""
    if isinstance(summary, SprtSummary):
        lines = [f"{name + ':':17}{value}" for name, value in figures(summary).items()]
        return [headline(summary), *lines, verdict(summary)]
    if isinstance(summary, TuneSummary):
        pairs = ", ".join(f"{_yaml_key(o.name)}: {o.value}" for o in summary.options)
        deals = f"{summary.deals:,} of {summary.of:,} deals"
        heading = f"The values after {deals}, as means of the last three quarters:"
        return [heading, f"  options: {{{pairs}}}"]
    if isinstance(summary, RoundsSummary):
        return [f"{summary.champion} is the champion."] * bool(summary.champion) + [
            f"Round {number}: {table.engines[table.through - 1]} went through ahead of "
            f"{table.engines[table.through]}; {remark(table)}."
            for number, tables in summary.rounds.items()
            for table in tables
            if table.decided_by
        ]
    return []


def shown_folder(run: "Run") -> str:
    relative = os.path.relpath(run.folder)
    return str(run.folder) if relative.startswith("..") else relative


def advice(run: "Run") -> list[str]:
    """More such lines, which only the organiser may see, since they name files or commands."""
    if not (run.stored.finished and (run.folder / CONFIRMATION).is_file()):
        return []
    return [
        "To confirm that they are better than those at the start:",
        f"  arena run {shlex.quote(os.path.join(shown_folder(run), CONFIRMATION))}",
    ]
