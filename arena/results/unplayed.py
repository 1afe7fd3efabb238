"""The notes on games that a run began, and whose results it does not have."""

from arena.results.reader import Reader

_MANY_VOIDS = 0.05  # for each game that the engine has played


def dropped_note(reader: Reader) -> str:
    count, cause = reader.rows("SELECT count(*), min(cause) FROM dropped")[0]
    note = f"{count} deal(s) were dropped for all who played them, after an error in the game"
    return f"{note}, such as: {cause}" if count else ""


def unplayed_notes(reader: Reader) -> list[str]:
    if reader.version < 4:
        return []
    notes = [note] if (note := dropped_note(reader)) else []
    for engine, voids in reader.rows("SELECT engine, games FROM outages"):
        query = "SELECT count(DISTINCT game) FROM seats WHERE engine = ?"
        played = reader.rows(query, engine)[0][0]
        note = f"{reader.names[engine]} was unavailable in {voids} game(s), which were void"
        if voids > _MANY_VOIDS * played:
            note += f". Beside its {played} stored games so many could hide its bad positions"
        notes.append(note)
    return notes
