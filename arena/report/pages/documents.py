"""All that the pages' scripts read. A file packs these documents, and the server sends them.

Users' text in them has been through `printable`. What an `Audience` may not see is left out here,
and never merely hidden by a script.
"""

from typing import NotRequired, TypedDict

Row = dict[str, str]  # each cell as people read it, by its column's name


class Column(TypedDict):
    name: str
    numeric: bool


class Table(TypedDict):
    columns: list[Column]
    rows: list[Row]


class Interval(TypedDict):
    low: float
    elo: float
    high: float


class NotedTable(Table):
    notes: list[str]


class Ratings(NotedTable):
    intervals: list[Interval]  # one for each row


class Point(TypedDict):
    x: float
    y: float


class Heading(TypedDict):
    name: str
    run_id: str
    format: str
    entrants: int
    revision: int  # it goes up whenever the field changes
    games: int
    total: int | None
    progress: str
    finished: bool


# The overview.


class EngineName(TypedDict):
    name: str
    entrant: str


class Figure(TypedDict):
    name: str
    value: str
    meaning: str


class Chart(TypedDict):
    title: str
    points: list[Point]
    marks: dict[str, float]


class Result(TypedDict):
    """How a test, a tune or a knockout came out."""

    headline: str
    figures: list[Figure]
    lines: list[str]
    advice: list[str]
    charts: list[Chart]


class Pairing(TypedDict):
    engines: list[str]
    shares: list[float | None]
    through: int
    remark: str


class Round(TypedDict):
    number: int
    pairings: list[Pairing]


class Meeting(TypedDict):
    percent: int
    games: int
    payoff: list[str]  # the mean score and the ends of its interval, in one label with payoffs


class Crosstable(TypedDict):
    names: list[str]
    cells: list[list[Meeting | None]]
    of: int


class LabelSummary(TypedDict):
    label: str
    title: str
    players: int
    time: str
    options: str
    openings: str
    seat_shares: list[str]
    ratings: Ratings | None
    crosstable: Crosstable | None  # of its payoffs, if the run has other labels too


class OwnTime(TypedDict):
    engine: str
    time: str


class Remark(TypedDict):
    text: str
    more: str


class Evidence(TypedDict):
    seat: int
    kind: str
    ply: int
    detail: str
    limit_s: float | None
    taken_s: float | None
    cpu_s: float | None
    traffic: str
    stderr: str


class ListedForfeit(Evidence):
    engine: str
    number: int
    replay: bool
    game: str  # which game it was, and with whom
    debug: str  # a command that writes what the engine was sent


class Forfeits(TypedDict):
    kinds: Table
    count: int
    listed: list[ListedForfeit]


class Overview(TypedDict):
    engines: list[EngineName]
    shows: list[str]
    result: Result | None
    notes: list[str]
    ratings: Ratings
    payoffs: NotedTable | None
    standings: Table
    remarks: list[Remark]
    rounds: list[Round]
    crosstable: Crosstable
    labels: list[LabelSummary]
    own_times: list[OwnTime]
    forfeits: NotRequired[Forfeits]


# Games.


class ListedSeat(TypedDict):
    engine: str
    rank: int
    score: str  # if it is the aim, or in solo play
    result: str
    forfeit: str | None


class ListedGame(TypedDict):
    number: int
    name: str
    title: str
    game: str
    label: str
    round: int
    plies: int
    reason: str
    seats: list[ListedSeat]
    replay: bool


class Emblem(TypedDict):
    colour: str
    symbol: str


class Change(TypedDict, total=False):
    """From one frame of a picture to the next."""

    clear: bool
    remove: list[int]  # the places to take shapes from
    at: list[int]  # then the place of each new shape,
    add: list[int]  # and its number


class Frame(TypedDict):
    table: Change
    box: int
    hands: list[Change]
    scores: list[float]
    mover: int


class Move(TypedDict):
    seat: int
    text: str
    source: str
    think_ms: float
    name: NotRequired[str]  # if people know it by other words than its text
    clock_ms: NotRequired[int]
    own_score: NotRequired[float]
    retries: NotRequired[int]
    info: NotRequired[str]


class ReplaySeat(Emblem):
    name: str
    rank: int
    box: str  # of its hand
    stderr: str  # if it lost without a forfeit


class Replay(TypedDict):
    id: str
    title: str
    shapes: list[str]
    boxes: list[str]
    frames: list[Frame]
    moves: list[Move]
    seats: list[ReplaySeat]
    ending: str
    forfeits: list[Evidence]


class BoardSeat(Emblem):
    name: str
    score: float


class Board(TypedDict):
    svg: str
    box: str
    title: str
    seats: list[BoardSeat]
    mover: int | None
    last: str | None
    id: NotRequired[str]  # this and `ending`, once the game is over
    ending: NotRequired[str]


class Boards(TypedDict):
    live: bool
    boards: list[Board]


# Entrants.


class Recipe(TypedDict):
    """What only the organiser and the author may know of a version."""

    source: str
    copy: str  # where it is kept in the run's folder
    commit: str
    build: str
    command: str
    left_out: list[str]
    problem: str
    build_log: str


class Version(TypedDict):
    name: str
    version: int
    status: str
    added: float | None
    time: str | None
    games: int
    rating: Interval | None
    course: list[Point]
    opponents: Table | None
    program: Recipe | None


class Output(TypedDict):
    """What a version wrote to stderr in a game that it lost."""

    number: int
    engine: str
    stderr: str


class Answers(TypedDict):
    """The top of an entrant's page."""

    hand_in: str  # whether its last one worked
    refusal: str  # why not
    standing: str
    trouble: str  # of the version that plays now
    forfeit: ListedForfeit | None  # the latest of that version


class Entrant(TypedDict):
    name: str
    answers: Answers
    mark: Row
    baselines: dict[str, list[ListedGame]]
    versions: list[Version]
    forfeits: Table
    outputs: list[Output]


# A file, and the server's list of runs.


class File(TypedDict):
    heading: Heading
    overview: Overview
    time_use: Table
    entrants: list[Entrant]
    engine: str  # this and `label` are what its games were narrowed to
    label: str
    folder: str  # as a shell's word, for the organiser
    games: list[ListedGame]
    replays: dict[int, str]  # packed, by the game's number
    entrant: NotRequired[str]  # whose feedback it is


class ListedRun(TypedDict):
    key: str
    heading: Heading | None  # None if it cannot be read
    running: bool
    updated: float


class Served(TypedDict, total=False):
    """What a served page knows before it asks."""

    may_play: bool
    base: str  # of its routes, relative to the page
    entrant: str  # whose feedback it is
    public: str  # the way from `base` to the public view, if the server gives that
