"""A revision is what a checkout of it would hold, and a range gives each commit a version."""

import hashlib
import subprocess
from pathlib import Path

import pytest
from fields import STARTER
from harness import need, wait_until

from arena.api import plan_for
from arena.errors import InputError
from arena.tournament.preparing import ready_setup

pytestmark = pytest.mark.once
LADDER = {"format": "ladder", "deals": None, "ladder": {"games": 2, "versions": "all"}}


def git(folder, *words):
    settings = ["user.name=a", "user.email=a@example.org", "protocol.file.allow=always"]
    line = [need("git"), "-C", folder, *(w for key in settings for w in ("-c", key)), *words]
    return subprocess.run(line, check=True, capture_output=True, text=True).stdout.strip()


def write(folder, files):
    """A `Path` stands for a link."""
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        ((folder / name).symlink_to if isinstance(text, Path) else (folder / name).write_text)(text)


def commit(folder, files):
    write(folder, files)
    git(folder, "init")
    git(folder, "add", *files)
    git(folder, "commit", "-m", "work")
    return git(folder, "rev-parse", "HEAD")


def held(folder, revision="HEAD", **keys):
    """The texts of the files in the revision's copy, and what the user was told."""
    engines = [{"entry": f"git:{revision}", "dir": str(folder), "name": "me", **keys}, "random"]
    said = []
    with ready_setup(plan_for(None, {"game": "hex", "engines": engines}), said.append) as setup:
        copy = Path(setup.engines["me"].folder)
        files = [path for path in copy.rglob("*") if path.is_file()]
        return {str(path.relative_to(copy)): path.read_text() for path in files}, "\n".join(said)


def all_stamps(folder):
    return {path: path.lstat().st_mtime_ns for path in folder.rglob("*")}


def test_a_revision_has_all_of_its_commit_and_leaves_the_repository_alone(tmp_path):
    for name in ("inner", "lib"):
        commit(tmp_path / name, {f"{name}.txt": "old"})
    git(tmp_path / "lib", "submodule", "add", "../inner")
    git(tmp_path / "lib", "commit", "-m", "nest")
    files = {"bot/bot.py": "", "far/a": "a", ".gitattributes": "far export-ignore"}
    commit(repo := tmp_path / "repo", files | {"bot/link": Path("../far/a")})
    git(repo, "submodule", "add", "--name", "other name", "../lib")
    git(repo, "submodule", "update", "--init", "--recursive")
    git(repo, "commit", "-m", "with")
    commit(repo / "lib", {"lib.txt": "new"})
    git(repo, "sparse-checkout", "set", "--no-cone", "/bot", "/lib", "/.git*")
    for key in ("submodule.recurse", "core.splitIndex"):
        git(repo, "config", key, "true")
    write(repo, {"bot/bot.py": "unfinished("})
    before = all_stamps(repo)
    whole = files | {"bot/link": "a", "lib/lib.txt": "old", "lib/inner/inner.txt": "old"}
    assert held(repo / "bot")[0].items() >= whole.items()
    assert all_stamps(repo) == before
    git(repo, "rm", "-f", "lib")
    git(repo, "commit", "-m", "without")
    assert held(repo / "bot", "HEAD^")[0].items() >= whole.items()
    git(tmp_path, "clone", "repo", "clone")
    files, said = held(tmp_path / "clone/bot", "HEAD^")
    assert ("lib/lib.txt" in files, "without lib, which is a submodule" in said) == (False, True)


def test_a_partial_clone_fetches_nothing(tmp_path):
    for text in "12":
        commit(tmp_path / "repo", {"bot.py": text})
    git(tmp_path / "repo", "config", "uploadpack.allowFilter", "true")
    git(tmp_path, "clone", "--filter=blob:none", (tmp_path / "repo").as_uri(), "clone")
    assert held(tmp_path / "clone")[0] == {"bot.py": "2"}
    with pytest.raises(InputError, match="in commit"):
        held(tmp_path / "clone", "HEAD^")


def test_large_files_come_from_this_machine_or_are_named(tmp_path):
    oid = hashlib.sha256(b"weights").hexdigest()
    pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{oid}\nsize 7\n"
    commit(
        tmp_path,
        {"a/bot.py": "", "a/net": pointer, "b/bot.py": "", ".gitattributes": "net filter=lfs"},
    )
    git(tmp_path, "config", "filter.lfs.process", "false")  # the real one would download
    git(tmp_path, "config", "filter.lfs.required", "true")
    with pytest.raises(InputError, match=r"a/net is not on this machine.*git lfs fetch"):
        held(tmp_path / "a")
    assert "without a/net" in held(tmp_path / "b")[1]
    for place in ("a/net", f".git/lfs/objects/{oid[:2]}/{oid[2:4]}/{oid}"):
        write(tmp_path, {"a/net": "retrained", place: "weights"})
        assert held(tmp_path / "a")[0]["a/net"] == "weights"


def test_only_ignored_files_come_from_the_working_tree(tmp_path):
    commit(tmp_path, {"bot.py": "", "nets/kept": "old", ".gitignore": "*.bin\nbig/"})
    new = ["nets/kept", "nets/a.bin", "nets/draft.py", "big/x/y", "new/b.bin", "new/c", "other.bin"]
    write(tmp_path, dict.fromkeys(new, "new"))
    files = held(tmp_path, files=["nets", "big/**", "new"])[0]
    assert {name for name in files if files[name] == "new"} == {
        "nets/a.bin",
        "big/x/y",
        "new/b.bin",
    }


def test_what_a_commit_cannot_give_is_refused(tmp_path):
    commit(tmp_path, {"bot.py": "", "cups/a.yaml": "", "b/bot.py": "", "b/up": Path("../..")})
    write(tmp_path, {"new/bot.py": ""})
    for folder, revision, cause in [
        ("new", "HEAD", "there is no folder new"),
        ("cups", "HEAD", "not clear how to run it"),
        ("b", "HEAD", "b/up is a link that leads out"),
        (".", "nowhere", "has no revision 'nowhere'"),
        (".", "HEAD..HEAD", "a range needs"),
    ]:
        with pytest.raises(InputError, match=cause):
            held(tmp_path / folder, revision)


def test_a_folder_of_tournament_files_means_the_program_at_the_top(desk, capfd):
    commit(desk.folder, {"bot.py": STARTER, "cups/README": ""})
    desk.folder /= "cups"
    assert desk.run(engines=["git:HEAD", "random"]).forfeits.empty
    assert "is the program at the top" in capfd.readouterr().err


@pytest.mark.parametrize("keys", [{"options": {"Net": "net.bin"}}, {"files": ["*.bin"]}])
def test_a_revision_in_a_subfolder_has_its_neighbours_and_its_ignored_weights(desk, keys):
    reads = "open('../common/book.txt'); print('option name Net type string default none')"
    reads += "; open('net.bin')" * ("files" in keys)
    files = {"bot/bot.py": f"{reads}\n{STARTER}", "common/book.txt": "", ".gitignore": "*.bin"}
    commit(desk.folder, files)
    (desk.folder / "bot/net.bin").write_text("1")
    engines = [{"entry": "git:HEAD", "dir": "bot", **keys}, "random"]
    for deals in (1, 2):
        assert desk.run(engines=engines, deals=deals).forfeits.empty
    (desk.folder / "bot/net.bin").write_text("2")
    with pytest.raises(ValueError, match="has changed"):
        desk.run(engines=engines, deals=3)


def test_a_ladder_of_a_revision_gains_a_version_with_each_commit(desk):
    commits = []
    for pick in ("min", "max"):
        commits.append(commit(desk.folder, {"bot.py": STARTER.replace("random.choice", pick)}))
        (desk.folder / "bot.py").write_text("unfinished(")
        run = desk.run(**LADDER | {"ladder": {"games": 2}}, engines=["git:HEAD", "random"])
    assert run.engines.commit.dropna().tolist() == commits
    first = run.moves.query("ply == 0 and engine != 'random'")
    assert set(zip(first.engine, first.move)) == {("git:HEAD@1", "a1"), ("git:HEAD@2", "c3")}


def test_each_commit_of_a_range_is_a_version_once(desk):
    def versions():
        return [(e.commit, e.status) for e in desk.load().stored.versions("me")]

    texts = [STARTER, f"{STARTER}#", "raise SystemExit", STARTER]
    commits = [commit(desk.folder, {"bot.py": text, "n": str(n)}) for n, text in enumerate(texts)]
    for start in (1, 0, 0):  # the range grows backwards
        engines = [{"name": "me", "entry": f"git:{commits[start]}..HEAD"}, "random"]
        run = desk.run(**LADDER, engines=engines)
    known = [(commits[2], "excluded"), (commits[3], "active"), (commits[1], "active")]
    assert versions() == known
    titles = {text.get_text() for text in run.plot("ratings").axes[0].get_yticklabels()}
    assert titles == {"random", f"me@2 ({commits[3][:7]})", f"me@3 ({commits[1][:7]})"}
    opened = run.stored.opened
    desk.start("run", "cup.yaml", "--watch")
    wait_until(lambda: desk.load().stored.opened != opened)
    known += [(commit(desk.folder, {"n": text}), "active") for text in "ab"]
    wait_until(lambda: versions() == known)
