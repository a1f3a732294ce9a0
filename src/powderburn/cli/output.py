"""Where a command's document goes: to standard output, or to a file that is never overwritten unasked."""

import os
import shutil
from collections.abc import Mapping
from contextlib import suppress
from os import PathLike
from pathlib import Path
from secrets import token_hex

import click

from powderburn.core.errors import BadInput

force_option = click.option("--force", is_flag=True, help="Overwrite a file that already exists.")
output_option = click.option("--output", "-o", metavar="FILE", help="Write to this file, not to standard output.")


def emit(text: str, path: str | None, force: bool) -> None:
    """Print a document as UTF-8, whatever the terminal's own encoding, or save it."""
    if path is None or path == "-":
        click.echo(text.encode(errors="replace"), nl=False)
    else:
        write_file(path, text, force)
        click.echo(f"Wrote {path}", err=True)


def check_free(path: str | PathLike[str], force: bool) -> None:
    """Refuse a path that `write_file` would, so that a command can ask before it does long work."""
    if os.path.exists(path) and not os.path.isfile(path):
        raise BadInput(f"{path} is a folder or a device. Give the name of a file.")
    if os.path.lexists(path) and not force:
        raise BadInput(f"{path} already exists. Choose another name, or add --force to overwrite it.")


def write_file(path: str | PathLike[str], text: str, force: bool) -> None:
    """The file appears whole or not at all, so a failed write leaves the old one as it was."""
    if not os.fspath(path):
        raise BadInput("the file's name is empty. Give one.")
    check_free(path, force)
    try:
        _write(Path(os.path.realpath(path)), text.encode(errors="replace"), force)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise BadInput(f"{path} cannot be written ({cause}). Choose another name or folder.") from None


def _write(target: Path, data: bytes, force: bool) -> None:
    draft = target.parent / f".powderburn-{token_hex(8)}"
    try:
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if not force:
            target.touch(exist_ok=False)  # Fails if another program has taken the name meanwhile.
        elif target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        with suppress(OSError):
            draft.unlink()


def write_folder(folder: str, files: Mapping[str, str], force: bool) -> None:
    """Write several files, or none if any is in the way."""
    for name in files:
        check_free(Path(folder, name), force)
    try:
        Path(folder).mkdir(parents=True, exist_ok=True)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise BadInput(f"the folder {folder} cannot be made ({cause}). Choose another.") from None
    for name, text in files.items():
        emit(text, os.path.join(folder, name), force)
