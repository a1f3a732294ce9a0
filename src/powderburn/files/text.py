"""Reading a file as people and their editors really save it."""

import codecs
import re
import tomllib
from os import PathLike
from pathlib import Path
from typing import Any

from powderburn.core import limits
from powderburn.core.errors import BadInput

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)
_CURLY = re.compile("[\u2018\u2019\u201c\u201d\u201e]")


def read_bytes(path: str | PathLike[str], most: int = limits.FILE_BYTES) -> bytes:
    try:
        with Path(path).open("rb") as file:
            data = file.read(most + 1)
    except (OSError, ValueError) as error:
        raise BadInput(f"it cannot be read ({getattr(error, 'strerror', error)}). Check the path.") from None
    return checked_size(data, most)


def checked_size(data: bytes, most: int = limits.FILE_BYTES) -> bytes:
    if len(data) > most:
        raise BadInput(f"it is too large. The limit is {most:,} bytes.")
    return data


def decode(data: bytes) -> str:
    """UTF-8, UTF-16 or Windows-1252, with any line ends, as text with plain ones."""
    encodings = [encoding for mark, encoding in _MARKS if data.startswith(mark)][:1]
    if not encodings and b"\0" in data:
        encodings = ["utf-16-le" if data[1::2].count(0) > data[::2].count(0) else "utf-16-be"]
    for encoding in encodings or ["utf-8", "cp1252"]:
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return re.sub("\r+\n|\r", "\n", text.lstrip("\ufeff").rstrip("\x1a"))
    raise BadInput("it is not text that can be read. Save it again as UTF-8.")


def read_toml(data: bytes) -> dict[str, Any]:
    text = decode(checked_size(data))
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise BadInput("its brackets nest too deep. Use plain keys and lists.") from None
    except ValueError as error:
        found = re.search(r"at line (\d+)", str(error))
        lines = text.split("\n")
        number = int(found[1]) if found else len(lines)
        line = lines[number - 1]
        if curly := _CURLY.search(line):
            raise BadInput(f'line {number} has curly quotes ({curly[0]}). Type straight ones (") instead.') from None
        if odd := re.search("[\u00a0\u2013\u2014\u2212]", line):
            what = "a no-break space" if odd[0] == "\u00a0" else f"a dash ({odd[0]}) where a minus sign belongs"
            raise BadInput(f"line {number} has {what}. Type it again from the keyboard.") from None
        raise BadInput(f'it is not valid TOML: {error}. Write keys like score = 44 or name = "Doc".') from None


def table(value: object, name: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise BadInput(f"{name} must be a table. Write [{name}] on a line of its own, with its keys below.")
    return value


def tables(value: object, name: str) -> list[dict[str, Any]]:
    if not isinstance(value, list) or not all(isinstance(entry, dict) for entry in value):
        raise BadInput(f"{name} must be a list of tables. Start each one with [[{name}]], in double brackets.")
    return value


def check_format(value: object, latest: int) -> None:
    if type(value) is not int or not 1 <= value <= latest:
        raise BadInput(
            f"format: this release reads format {latest}. If the file is from a newer one, upgrade Powderburn."
        )
