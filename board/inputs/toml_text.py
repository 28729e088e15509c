"""TOML as people type it, and what to tell them when it is not TOML."""

import re
import tomllib
from typing import Any

from tableumpire.board.inputs.errors import BadInput

# Text pasted from a web page or a word processor has these where spaces were typed.
_PLAIN_SPACES = str.maketrans("\u00a0\u202f\u3000", "   ")
# What the faulty line looks like, and its cure. The first that fits is given.
_SLIPS = (
    (r"[=\[,]\s*[“”„‘]", 'It has curly quotes: type plain ones (") in a plain text editor.'),  # noqa: RUF001
    (r"^(//|;)", "Begin a comment with #."),
    (r"^\[+\s*\w+ \w", "Join the words of a heading with _."),
    (r"^[\w-]+ +\w[\w ]*=", "Join the words of a key with _."),
    (r"^[\w-]+\s*:", "Put = between a key and its value."),
    (r"=\s*(?!true|false)(?i:true|false|yes|no)\s*(#|$)", "Write true or false, in small letters."),
    (r"=\s*-?\d+,\d+\s*(#|$)", "Write a decimal with a point, and a list in square brackets."),
    (r"=\s*[\d.]+\s*(mm|cm|in|inch|inches|[\"″°])\s*(#|$)", "Write the number without its unit."),
    (r"=\s*(0\d|\.\d)", "Write numbers as 17 or 0.5, not as 017 or .5."),
    (r"=\s*\(", "Put a list in square brackets."),
    (r"=\s*\[?\s*(?!true|false)[^\W\d]", "Put text in quotes."),
    (r"\\", "Type a backslash twice."),
)


def plain_toml(text: str) -> str:
    """Without what a copy from a web page brings with it. Each line keeps its number."""
    return re.sub(r"\A(\s*)```.*|(?<=\n)```\s*\Z", r"\1", text.translate(_PLAIN_SPACES))


def parse_toml(text: str, name: str) -> dict[str, Any]:
    text = plain_toml(text)
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        fault = str(error)
    lines = text.rstrip().split("\n")
    at = re.search(r"at line (\d+)", fault)
    number = min(int(at[1]), len(lines)) if at else len(lines)
    line = "".join(filter(str.isprintable, lines[number - 1].strip()[:200]))
    raise BadInput(f"{name}, line {number}: `{line[:60]}` is not valid TOML. {_cure(line, fault)}")


def _cure(line: str, fault: str) -> str:
    if re.match("Cannot (overwrite|declare)", fault):
        return "It is given twice. Keep one, or begin each entry of a list with its own [[heading]]."
    cures = (cure for slip, cure in _SLIPS if re.search(slip, line))
    return next(cures, "Here or just above, look for a missing quote, comma or bracket.")
