"""The findings page's commands run, and its tables hold what they print."""

import re

import pytest
from helpers import ROOT, cli
from manual import commands_in

PAGE = ROOT / "docs" / "findings.md"
# What follows each command's block, up to the next one.
AFTER = re.split(r"^```sh\n.*?^```$", PAGE.read_text("utf-8"), flags=re.MULTILINE | re.DOTALL)[1:]


def rows_in(text):
    """The cells of every table row, without the headers."""
    bodies = re.findall(r"^\|[-:| ]+\|\n((?:\|.*\n)+)", text, re.MULTILINE)
    return [[cell.strip(" `") for cell in row.strip("|").split("|")] for body in bodies for row in body.splitlines()]


def printed(row, output):
    """Whether the row's cells come whole and in order, on the lines that start with its first cell."""
    label, *figures = row
    lines = (re.split(r"\s{2,}", line.strip()) for line in output.splitlines())
    cells = (cell for first, *rest in lines if first == label for cell in rest)
    return all(figure in cells for figure in figures)


@pytest.mark.parametrize("number", range(len(AFTER)))
def test_a_table_holds_what_its_command_prints(number, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    commands = list(commands_in(PAGE))
    assert len(commands) == len(AFTER), "Give each command a block of its own."
    done = cli(commands[number])
    assert done.exit_code == 0, done.output
    rows = rows_in(AFTER[number])
    assert rows, "Each command needs a table."
    stale = [row for row in rows if not printed(row, done.stdout)]
    assert not stale, f"powderburn {commands[number]}\n{done.stdout}"


@pytest.mark.parametrize(
    ("row", "found"),
    [
        (["off", "14.0%", "2.30"], True),
        (["off", "4.0%"], False),
        (["off", "41.6%"], False),
        (["off", "2.30", "14.0%"], False),
        (["bonus", "14.0%"], False),
    ],
)
def test_a_figure_must_be_whole_and_in_its_own_row(row, found):
    assert printed(row, "off    14.0%  2.30\nunits  41.6%  2.91\n") is found
