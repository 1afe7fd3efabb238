"""Tournament and openings files, as people type them."""

import contextlib
import json

import jsonschema
import pytest
import yaml
from harness import ROOT
from hypothesis import given
from hypothesis import strategies as st

from arena.config.document import decode, parse
from arena.config.model import Engine, Tournament, json_schema
from arena.errors import InputError
from arena.protocol.time_control import TimeControl
from arena.tournament.plan import load_plan, make_plan

CLEAN = """\
game: bridge
options: {size: 5, swap: true}
format: round-robin
deals: 20
time: 90+1
on_broken: exclude
engines:
  - builtin: mcts
  - name: Zoë
    command: ./bot --fast
"""
SLOPPY = """

Game: Hex
OPTIONS: {Size: "5", swap: Yes}\t

format: Round Robin
deals: '20'
time: 1:30+1   # a comment
on-broken: Exclude
openings: none
engines:
- Builtin: MCTS
- name: Zoë
  command: ["./bot", --fast]
"""


def plan_of(tmp_path, data):
    path = tmp_path / "cup.yaml"
    path.write_bytes(data if isinstance(data, bytes) else data.encode())
    return load_plan(path)


def essence(plan):
    labels = [planned.stored(None) for planned in plan.labels.values()]
    return labels, plan.engines, plan.draft().settings, plan.config.on_broken


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_sloppy_file_is_the_clean_one(tmp_path, encoding, newline):
    sloppy = plan_of(tmp_path, SLOPPY.replace("\n", newline).encode(encoding))
    assert essence(sloppy) == essence(plan_of(tmp_path, CLEAN))


def test_names_and_times_are_taken_as_meant(tmp_path):
    names = ["no", "1.10", "010", "NA", "None", "null", "1:30"]
    entries = "".join(f"  - {{name: {name}, builtin: random, time: 1e-1}}\n" for name in names)
    plan = plan_of(tmp_path, f"game: hex\nseed: 010\nengines:\n{entries}")
    assert list(plan.engines) == names
    assert (plan.config.seed, plan.engines["no"].time) == ("010", TimeControl(0.1))


def test_anchors_and_merge_keys(tmp_path):
    text = (
        "game: hex\nengines:\n- &base {name: a, builtin: mcts, restart: on}\n- {<<: *base, name: b}"
    )
    assert [spec.restart for spec in plan_of(tmp_path, text).engines.values()] == [True, True]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("deals: 20", "deels: 20", "line 4: unknown key 'deels' (did you mean 'deals'?)"),
        ("    command", "    comand", "line 10: unknown key 'comand' (did you mean 'command'?)"),
        ("time: 90+1", "Deals: 5", "line 5: 'Deals' is given twice, first on line 4"),
        ("Zoë", "mcts", "line 9: two engines are named 'mcts'"),
        ("    command", "\tcommand", "line 10: there is a tab"),
        ("20", "-1", "line 4: 'deals' must be a whole number"),
        ("90+1", "fast", "line 5: 'time': 'fast' is not a time control"),
        ("bridge", "brigde", "line 1: unknown game 'brigde' (did you mean 'bridge'?)"),
        ("size: 5", "size: 50", "line 2: option 'size' must be a whole number from 2 to 19"),
        ("size: 5", "sise: 5", "line 2: bridge has no option 'sise' (did you mean 'size'?)"),
        ("deals: 20", "players: 3", "line 4: 'players' must be one of 2 for bridge"),
        ("deals: 20", "rounds: 3", "line 4: 'rounds' is for 'format: swiss'"),
        ("round-robin", "swis", "line 3: 'format' must be one of round-robin, swiss"),
        ("deals: 20", "anchor: {engine: mcst}", "line 4: no engine is named 'mcst'"),
        ("--fast", "'--fast", "line 10: 'command' cannot be split"),
        ("--fast", "> log", "line 10: 'command' has '>', which needs a shell"),
        ("./bot --fast", "{python} bot.py", "put single quotes round the whole value"),
        ("builtin: mcts", "name: x", "line 8: an engine needs 'builtin', 'command' or 'entry'"),
        ("game: bridge\n", "", "either 'game' or 'games'"),
        ("deals: 20", "deals: \x07", "line 4: there is a control character"),
        (CLEAN, "", "a tournament needs keys"),
        ("deals: 20", "deals: " + "[" * 20 + "]" * 20, "nested more than 16 deep"),
        ("deals: 20", "deals: " + "[" * 100_000, "nest"),
        ("deals: 20", "#" * 1_000_001, "the limit is 1 MB"),
    ],
    ids=lambda value: value[:20],
)
def test_each_error_has_its_line_and_cause(tmp_path, old, new, message):
    with pytest.raises(InputError) as error:
        plan_of(tmp_path, CLEAN.replace(old, new))
    assert message in str(error.value)


def test_exploding_aliases_are_refused(tmp_path):
    levels = [f"k{n}: &k{n} [{', '.join([f'*k{n - 1}'] * 9)}]" for n in range(1, 12)]
    with pytest.raises(InputError, match="aliases come to over"):
        plan_of(tmp_path, "\n".join(["k0: &k0 x", *levels]))


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("a1\n\nb2 b2\n", "line 3: 'b2' is illegal: the cell is taken"),
        ("a1 b1 a2 b2 a3 b3 a4 b4 a5", "line 1: this opening ends the game"),
        ("# none\n", "has no openings"),
        ("(;SZ[5];B[a1])(;B[a1];W[b", "is not valid SGF: error parsing game 1"),
        ("(;SZ[5];B[a1])(;SZ[7];B[a1])", "game 2 has size 7, and ours is 5"),
        ("(;AB[a1][a2])", "game 1 sets stones up"),
    ],
)
def test_a_bad_openings_file(tmp_path, lines, message):
    (tmp_path / "lines.txt").write_text(lines, "utf-16")
    with pytest.raises(InputError, match=message):
        plan_of(tmp_path, CLEAN + "openings: {file: lines.txt}")


def test_stray_text_between_sgf_games_is_skipped(tmp_path):
    (tmp_path / "games.sgf").write_text(f"(;PB[Zoë];B[a1]){'x' * 500_000}(;B[b2];W[cc])")
    plan = plan_of(tmp_path, CLEAN + "openings: {file: games.sgf}")
    assert plan.labels["bridge"].book == ["a1", "b2 c3"]


def test_the_command_exits_with_2(desk):
    assert "cannot read nothing.yaml" in desk.command("run", "nothing.yaml", code=2).stderr
    assert "line 6" in desk.refused(engines=[{"builtin": "mtcs"}], seed=None)


KEYS = st.sampled_from([*Tournament.key_names(), *Engine.key_names(), "file", "random", "<<"])
SCALARS = st.sampled_from(
    ["hex", "mcts", "swiss", "sprt", "2", "0", "", "none", "1e99", "~x", None]
)
VALUES = st.recursive(
    SCALARS | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=6,
)


@given(st.dictionaries(KEYS, VALUES, max_size=2), st.dictionaries(KEYS, VALUES, max_size=1))
def test_any_values_give_a_plan_or_our_error(keys, engine):
    document = {"game": "hex", "engines": ["random", {"command": "x", **engine}], **keys}
    with contextlib.suppress(InputError):
        assert make_plan(parse(json.dumps(document), "file")).engines


@given(
    st.integers(0, len(CLEAN)),
    st.integers(0, 3),
    st.text("\t\n :-[]{}&*!|>'\"#%?,a1\\\0é", max_size=5),
)
def test_any_typo_gives_a_plan_or_our_error(place, cut, typed):
    with contextlib.suppress(InputError):
        assert make_plan(parse(CLEAN[:place] + typed + CLEAN[place + cut :], "file")).engines


def test_the_published_schema_fits_the_model_and_the_examples():
    published = json.loads((ROOT / "tournaments/tournament.schema.json").read_text())
    assert published["properties"].keys() == json_schema()["properties"].keys()
    assert published["$defs"]["Engine"]["properties"].keys() == set(Engine.key_names()) - {"bot"}
    for schema in (published, json_schema()):
        jsonschema.Draft202012Validator.check_schema(schema)
        validator = jsonschema.Draft202012Validator(schema)
        for path in [*ROOT.glob("tournaments/*.yaml"), *ROOT.glob("engines/*/*.yaml")]:
            validator.validate(yaml.safe_load(path.read_text()))
        with pytest.raises(jsonschema.ValidationError, match="deels"):
            validator.validate(yaml.safe_load(CLEAN.replace("deals", "deels")))


def test_none_undoes_what_would_be_inherited(tmp_path):
    text = "games: [hex, {game: streak, openings: none}]\nopenings: {random: 4}\n"
    text += "engine_defaults: {memory: 1GB}\nengines: [mcts, {builtin: random, memory: none}]"
    plan = plan_of(tmp_path, text)
    assert [planned.spec.random_opening for planned in plan.labels.values()] == [4, 0]
    assert [spec.memory for spec in plan.engines.values()] == [2**30, None]


def test_an_unquoted_null_leaves_an_optional_key_out(tmp_path):
    text = "game: hex\nseed: null\ntime: ~\nformat: Null\noptions: {size: null}\n"
    plan = plan_of(tmp_path, text + "engines: [{name: null, builtin: mcts, options: {Book: null}}]")
    assert (plan.config.seed, plan.config.time, plan.labels["bridge"].game.options["size"]) == (
        None,
        TimeControl(10, 0.1),
        11,
    )
    assert plan.engines["null"].options == {"Book": "null"}
    assert plan_of(tmp_path, CLEAN + "seed: 'null'").config.seed == "null"


@pytest.mark.parametrize("mark", [b"", b"\xef\xbb\xbf"])
def test_one_stray_byte_garbles_no_name(tmp_path, mark):
    with pytest.raises(InputError, match="line 11: a byte here is not UTF-8"):
        plan_of(tmp_path, mark + CLEAN.encode() + b"# caf\xe9\n")


@given(
    st.text(st.characters(codec="utf-8", exclude_categories=["Cc", "Cf", "Z"]), max_size=30),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_any_name_is_decoded_as_it_was_written(name, encoding):
    text = CLEAN.replace("Zoë", name)
    assert decode(text.encode(encoding), "") == text


@pytest.mark.parametrize(
    ("name", "encoding"), [("\u03b1→β", "utf-8"), ("Ç", "cp1252"), ("½", "cp1252")]
)
def test_a_short_file_is_not_taken_for_another_encoding(name, encoding):
    text = f"id,name\n1,{name}\n"
    assert decode(text.encode(encoding), "") == text
    assert decode(f"\ufeff{text}".encode("utf-16-be"), "") == text
    with pytest.raises(InputError, match="UTF-16 with its mark"):
        decode(text.encode("utf-16-be"), "")


def test_a_merge_keeps_variables_that_differ_in_case(tmp_path):
    text = "game: hex\nengines:\n- {builtin: mcts, env: &e {FOO: x}}\n"
    text += "- {builtin: random, env: {<<: *e, foo: y}}"
    assert plan_of(tmp_path, text).engines["random"].env == {"FOO": "x", "foo": "y"}


@pytest.mark.parametrize(
    "line",
    [
        *[
            "tables: all",
            "openings: none",
            "deals: -5",
            "deals: 0",
            "workers: 0",
            "deals: '20'",
            "seed: null",
        ],
        *[
            "time: {depth: 3}",
            "time: {nodes: 0}",
            "time: fast",
            "margin: -1",
            "margin: 50ms",
            "players: 0",
        ],
        *[
            "format: Swiss",
            "format: swis",
            "rotate: maybe",
            "anchor: mcts",
            "on_broken: none",
            "workers: none",
        ],
        *["engine_defaults: {memory: 12}", "engine_defaults: {memory: none}", "games: [hex]"],
    ],
)
def test_the_schema_agrees_with_the_arena(tmp_path, line):
    text, taken = f"game: hex\nengines: [mcts, random]\n{line}", False
    with contextlib.suppress(InputError):
        taken = bool(plan_of(tmp_path, text))
    assert jsonschema.Draft202012Validator(json_schema()).is_valid(yaml.safe_load(text)) == taken
