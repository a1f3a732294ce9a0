"""The manual's pages as things to run."""

import re
from pathlib import Path

from helpers import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def blocks(page):
    """Each fenced block's language, file name and text."""
    fence = re.compile(r'^```(\w*)(?: title="([^"]+)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)
    return fence.findall(page.read_text("utf-8"))


def commands_in(page):
    """Each `powderburn` command's arguments, in order. A block that names a file is written to the current folder."""
    for language, name, text in blocks(page):
        if name and language in ("toml", "csv"):
            Path(name).write_text(text, "utf-8")
        elif language == "sh":
            for line in text.replace("\\\n", " ").splitlines():
                if line.startswith("powderburn "):
                    yield re.sub(r"\s+# .*", "", line.removeprefix("powderburn "))
