"""What tells one program from another, as a run records it. `arena.identity` works it out."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from pydantic import BaseModel

UNREADABLE = "unreadable"  # in place of a hash

# A `part` is named by the engine's settings, or is code that those load. A `mentioned` file is
# named in one of the program's files. One that is only `nearby` may have nothing to do with it.
Role = Literal["part", "mentioned", "nearby"]


class File(NamedTuple):
    role: Role
    hash: str | None  # None while the file is not there, or while the bot may be writing it
    written: Literal["", "maybe", "surely"] = ""  # by the bot; a user too can make a file grow
    copied: bool = False  # the bot reads it from its stored copy
    late: bool = False  # a later sitting found it, so the program's hash does not rest on it
    size: int = 0  # of a written file, when the last sitting ended

    def differs(self, now: str) -> bool:
        """Whether a file with the hash `now` is another one. A late one may be a bot's output."""
        return now != self.hash and not (now == UNREADABLE and (self.late or not self.hash))


class Fingerprint(BaseModel, defer_build=True):
    paths: dict[str, File] = {}  # from the engine's folder
    built_from: str = ""  # a hash of all that its build could read
    content: str = ""  # a hash that is equal for entries with the same files

    def hashes(self, *roles: Role) -> dict[str, str]:
        """The hashes of the files in these roles, but for those that the bot writes."""
        files = self.paths.items()
        return {w: f.hash for w, f in files if f.role in roles and f.hash and not f.written}

    @property
    def files(self) -> dict[str, str]:
        return self.hashes("part")

    def program_files(self) -> dict[str, str]:
        """The files from which the program's hash is made."""
        return {w: h for w, h in self.hashes("part", "mentioned").items() if not self.paths[w].late}

    def files_in_place(self, *more: Role) -> dict[str, str]:
        """The program's parts that it does not read from a copy when it plays."""
        return {w: h for w, h in self.hashes("part", *more).items() if not self.paths[w].copied}

    def changes(self, now: "Fingerprint", hash_of: Callable[[str], str]) -> list[str]:
        """The files by which `now` is certainly another program. `hash_of` looks at the disk."""
        known = [
            (w, f) for w, f in self.paths.items() if not f.written and (f.hash or w in now.paths)
        ]
        named = [(w, f) for w, f in known if {f.role, now.paths.get(w, f).role} != {"nearby"}]
        return [w for w, file in named if file.differs(hash_of(w))] + self._gained(now)

    def _gained(self, now: "Fingerprint") -> list[str]:
        return [word for word in now.files if word not in self.paths]

    def go_on_as(self, now: "Fingerprint") -> list[str]:
        """Take in a later fingerprint of the same program. Returns the files that may differ."""
        earlier, present = self.paths, now.hashes("part", "mentioned", "nearby")
        self.paths = {word: earlier[word] for word in self.program_files()}
        for word, file in now.paths.items():
            if word in self.paths:
                self.paths[word] = self.paths[word]._replace(copied=file.copied)
            # Any other file that has come into its folder may be its output.
            elif file.role != "nearby" or word in earlier or word.endswith(".py"):
                self.paths[word] = file._replace(late=file.role != "nearby")
        self.paths |= {w: file for w, file in earlier.items() if file.written}
        self.built_from, self.content = now.built_from, now.content
        nearby = ((w, f) for w, f in earlier.items() if f.role == "nearby" and not f.written)
        return [word for word, file in nearby if file.differs(present.get(word, UNREADABLE))]
