import typer

from arena.cli.shared import Folder, say


def verify(folder: Folder) -> None:
    """Replay every stored game against the rules.

    \b
    Example:
      arena verify results/cup
    """
    from arena.results.reader import reading
    from arena.results.replay import verify as find_problems

    with reading(folder) as reader:
        reader.last = reader.last_number()
        problems = 0
        for problem in find_problems(reader):
            problems += 1
            say([problem])
        say([f"{reader.count()} games checked, {problems} problems"])
    if problems:
        raise typer.Exit(1)
