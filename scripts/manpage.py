"""manpage.py PROGRAM TEMPLATE: prints the man page, with the commands and options of the program's --help."""

import os
import re
import subprocess
import sys
from pathlib import Path

# With margins this wide, argp and argparse give each option and paragraph one line.
WIDE = {"ARGP_HELP_FMT": "rmargin=2000,no-dup-args-note", "COLUMNS": "2000", "LC_ALL": "C", "NO_COLOR": "1"}
EVERY_COMMAND = re.compile(r".*--(help|usage|version)$")


def output_of(*command: str) -> str:
    return subprocess.check_output(command, env=os.environ | WIDE, encoding="utf-8")


def text(words: str) -> str:
    return r"\&" + words.replace("\\", r"\e").replace("-", r"\-").replace("'", r"\(aq")


def line_as_roff(line: str) -> list[str]:
    if option := re.fullmatch(r" {2,6}(\S.*?) {2,}(\S.*)", line):
        names, meaning = option.groups()
        return [] if EVERY_COMMAND.match(names) else [".TP", rf"\fB{text(names)}\fR", text(meaning)]
    if not line.strip() or line in ("positional arguments:", "options:"):
        return []
    return [".PP", text(line.strip())]


def command_as_roff(program: str, command: str) -> list[str]:
    # The meaning of a long option starts on the next line.
    usage, *lines = re.sub(r"\n {8,}(?=\S)", "  ", output_of(program, command, "--help")).splitlines()
    synopsis = usage.partition(": ")[2]
    heading = [f".SS {command}", rf"\fB{text(synopsis)}\fR"]
    return heading + [roff for line in lines for roff in line_as_roff(line)]


def main(program: str, template: Path) -> None:
    commands = re.findall(r"^  ([a-z]+) ", output_of(program, "--help"), re.MULTILINE)
    body = "\n".join(line for command in commands for line in command_as_roff(program, command))
    page = template.read_text(encoding="utf-8").replace("@VERSION@", output_of(program, "--version").strip())
    print(page.replace("@COMMANDS@", body), end="")


if __name__ == "__main__":
    main(os.path.abspath(sys.argv[1]), Path(sys.argv[2]))
