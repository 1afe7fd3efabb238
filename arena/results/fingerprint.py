"""What tells one program from another, as a run records it. `arena.identity` works it out."""

from pydantic import BaseModel


class Fingerprint(BaseModel, defer_build=True):
    """Hashes are by path from the engine's folder."""

    files: dict[str, str] = {}  # that are part of the program
    nearby: dict[str, str] = {}  # that may be
    mentioned: list[str] = []  # those of `nearby` that its code names
    absent: list[str] | None = None  # words of its command that named no file, if that is known
    awaited: list[str] = []  # files that its code mentions, and that were not there
    copied: list[str] = []  # the files that are read from its copy
    outputs: list[str] = []  # the files that it was seen to write
    built_from: str = ""  # a hash of all that its build could read
    content: str = ""  # a hash that is equal for entries with the same files

    def program_files(self) -> dict[str, str]:
        said = {word: self.nearby[word] for word in self.mentioned if word in self.nearby}
        return {w: digest for w, digest in (said | self.files).items() if w not in self.outputs}

    def files_in_place(self, mentioned: bool = False) -> dict[str, str]:
        """The program's files that it does not read from a copy when it plays."""
        words = {*self.files, *(self.mentioned if mentioned else ())}.difference(self.copied)
        return {word: digest for word, digest in self.program_files().items() if word in words}

    def go_on_as(self, now: "Fingerprint", is_entry: bool) -> list[str]:
        """Take in a later fingerprint of the same program. Returns the files that may differ."""
        nearby = {w: digest for w, digest in self.nearby.items() if w not in self.outputs}
        present = now.files | now.nearby
        if is_entry:
            self.files = now.files
        elif self.absent is None:
            self.files, self.absent = now.files | self.files, now.absent
        kept = {*nearby, *now.mentioned}  # any other file that has come may be its output
        self.nearby = {w: d for w, d in now.nearby.items() if w in kept or w.endswith(".py")}
        for key in ("copied", "built_from", "mentioned", "awaited", "content"):
            setattr(self, key, getattr(now, key))
        return [word for word, digest in nearby.items() if present.get(word) != digest]
