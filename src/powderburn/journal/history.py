"""Undo and redo. A half-finished action counts as the latest step, and a new round goes with the step before it."""

from powderburn.core.errors import BadInput
from powderburn.journal.records import Saved
from powderburn.journal.store import Journal


def _undone(journal: Journal, saved: Saved) -> int:
    """The earliest step that undo would take back. One past the head stands for the half-finished action."""
    if saved.pending and not saved.pending.entry.follows:
        return saved.head + 1
    number = saved.head
    while number and journal.entry(saved.id, number).follows:
        number -= 1
    return number


def undo_label(journal: Journal, saved: Saved) -> str | None:
    number = _undone(journal, saved)
    if saved.pending and number > saved.head:
        return saved.pending.entry.label
    return journal.entry(saved.id, number).label if number else None


def redo_label(journal: Journal, saved: Saved) -> str | None:
    if saved.head < saved.top:
        return journal.entry(saved.id, saved.head + 1).label
    return saved.shelved.entry.label if saved.shelved else None


def undo(journal: Journal, saved: Saved) -> None:
    number = _undone(journal, saved)
    if not number:
        raise BadInput("there is nothing to undo.")
    saved.shelved, saved.pending = saved.pending or saved.shelved, None
    _go_to(journal, saved, number - 1)


def redo(journal: Journal, saved: Saved) -> None:
    if redo_label(journal, saved) is None:
        raise BadInput("there is nothing to redo.")
    only_shelved, number = saved.head == saved.top, min(saved.head + 1, saved.top)
    while number < saved.top and journal.entry(saved.id, number + 1).follows:
        number += 1
    if saved.shelved and number == saved.top and (only_shelved or saved.shelved.entry.follows):
        saved.pending, saved.shelved = saved.shelved, None
    _go_to(journal, saved, number)


def _go_to(journal: Journal, saved: Saved, number: int) -> None:
    saved.head, saved.fight = number, journal.fight_at(saved.id, number)
