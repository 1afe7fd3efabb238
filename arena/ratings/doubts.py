"""What a table of ratings cannot know, as sentences for its reader."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from statistics import NormalDist

from arena.ratings.fit import Fit
from arena.ratings.graph import components
from arena.ratings.payoffs import Payoff
from arena.ratings.tally import Tally

_MOST_NAMES = 8
_MOST_GROUPS = 10
_MOST_GAPS = 3
_FALSE_CYCLES = 0.05  # the most that a field without a cycle risks being told of one


def _listed(names: list[str]) -> str:
    more = len(names) - _MOST_NAMES
    return ", ".join(names[:_MOST_NAMES]) + (f" and {more} more" if more > 0 else "")


def _members(engines: list[str], groups: Iterable[int]) -> dict[int, list[str]]:
    members: defaultdict[int, list[str]] = defaultdict(list)
    for engine, group in zip(engines, groups):
        members[group].append(engine)
    return members


def unlinked(engines: list[str], groups: Iterable[int], shown: Collection[str]) -> list[str]:
    """Of engines that no results link with the others. Only those `shown` are spoken of."""
    members = _members(engines, groups).values()
    alone = [names[0] for names in members if len(names) == 1 and names[0] in shown]
    joined = [own for names in members if names[1:] and (own := [n for n in names if n in shown])]
    notes = [f"No result against another engine, so unknown: {_listed(alone)}."] if alone else []
    if len(joined) > 1:
        apart = "; ".join(map(_listed, joined[:_MOST_GROUPS]))
        notes.append(f"These groups never met, so ratings compare only within each: {apart}.")
    return notes


def unbounded(engines: list[str], tally: Tally, shown: Collection[str]) -> list[str]:
    """Of groups between which points went only one way, in one sentence at most."""
    index = {engine: place for place, engine in enumerate(engines)}
    took = [(index[one], index[other]) for (one, other), won in tally.won.items() if won]
    group = components(len(index), took, strongly=True).tolist()
    members = {
        number: [name for name in names if name in shown]
        for number, names in _members(engines, group).items()
    }
    scored, conceded = {engines[one] for one, _ in took}, {engines[other] for _, other in took}
    perfect = {"won": scored - conceded, "lost": conceded - scored}
    findings = [
        f"{_listed(names)} {verb} every game"
        for verb, extreme in perfect.items()
        if (names := [name for name in engines if name in extreme and name in shown])
    ]
    told = {group[index[name]] for extreme in perfect.values() for name in extreme}
    links = sorted({(group[a], group[b]) for a, b in took if group[a] != group[b]})
    gaps = [
        f"{_listed(members[ahead])} won every game against {_listed(members[behind])}"
        for ahead, behind in links
        if members[ahead] and members[behind] and told.isdisjoint((ahead, behind))
    ]
    findings += gaps[:_MOST_GAPS] + ["and so on"] * bool(gaps[_MOST_GAPS:])
    return [f"{'; '.join(findings)}: no limit to such a gap is known."] if findings else []


def cycle(engines: list[str], fit: Fit, shown: Collection[str]) -> list[str]:
    """Names three engines that beat each other in a circle, if each lead is beyond chance."""
    circles = 2 * max(1, math.comb(len(engines), 3))  # each triple can go round either way
    level = -NormalDist().inv_cdf(_FALSE_CYCLES / circles)
    beats, beaten_by = defaultdict[str, set[str]](set), defaultdict[str, set[str]](set)
    for ahead, behind in fit.clear_leads(level):
        if engines[ahead] in shown and engines[behind] in shown:
            beats[engines[ahead]].add(engines[behind])
            beaten_by[engines[behind]].add(engines[ahead])
    for one in sorted(beats):
        for other in sorted(beats[one]):
            if thirds := beats[other] & beaten_by[one]:
                return [
                    f"{one} beats {other}, {other} beats {min(thirds)} and {min(thirds)} beats "
                    f"{one}, each beyond chance. Ratings cannot show a cycle; the crosstable does."
                ]
    return []


def forfeited(rows: list[Payoff]) -> list[str]:
    """Warns of the forfeits among some mean payoffs."""
    counts = Counter[str]()
    for row in rows:
        counts[row.engine] += row.forfeits
    named = _listed([f"{count:,} by {name}" for name, count in counts.most_common() if count])
    return [
        f"These payoffs include forfeits: {named}. A forfeit gets the game's lowest score, and a "
        "side that is left alone its highest, so a few can outweigh all the play."
    ] * bool(named)
