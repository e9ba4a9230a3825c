#!/usr/bin/env python3
"""Checks that the embedding guide shows docs/examples, and what they print.

Usage: guide.py FOLDER_OF_THE_BUILT_EXAMPLES
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

docs = Path(__file__).resolve().parents[1] / "docs"
programs = Path(sys.argv[1]).resolve()
guide = (docs / "embedding.md").read_text()
shown = dict(re.findall(r"```(?:c|cpp)\n(.*?)```(?:\n\n```text\n(.*?)```)?", guide, flags=re.S))

for source in sorted([*docs.glob("examples/*.cpp"), *docs.glob("examples/*.c")]):
    expected = shown.pop(source.read_text(), None)
    assert expected is not None, f"the guide does not show {source.name} as it is"
    with tempfile.TemporaryDirectory() as folder:
        run = subprocess.run(programs / source.stem, cwd=folder, capture_output=True, text=True)
        assert (run.returncode, run.stdout, run.stderr) == (0, expected, ""), run
        for name in re.findall(r'"(\w+\.png)"', source.read_text()):
            assert Path(folder, name).read_bytes().startswith(b"\x89PNG"), name

assert not shown, f"the guide has code that is no example: {list(shown)}"
