"""`samesense diff`: two documents, sentence by sentence."""

import os
import re
from argparse import SUPPRESS, ArgumentParser, Namespace
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace

from samesense.cli.options import (
    add_json_option,
    add_model_option,
    add_verdict_options,
    chosen_model,
    verdict_options,
)
from samesense.cli.terminal import difference_marks, note, print_json, printable
from samesense.errors import InputError
from samesense.extras import require_extra
from samesense.io.destination import real_path, replacing_file
from samesense.io.documents import FORMATS, Document, read_document
from samesense.jobs.diff import compare_documents
from samesense.jobs.diff.result import diff_lines

# Git gives an external diff a path, then a file, a hash and a mode for each side. For a file that
# was renamed it adds the new path and a message.
_GIT_ARGUMENTS = (7, 9)
_GIT_MODE = re.compile(r"[0-7]{6}|\.")


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = (
        "Conflicts are marked [[like this]], and other changed words {like this}. "
        "Git can run this as its external diff or difftool."
    )
    parser.add_argument(
        "a", metavar="A", help="the first or older document: .txt, .md, .html, .docx, .pdf, or -"
    )
    parser.add_argument("b", metavar="B", nargs="?", help="the second or newer one")
    parser.add_argument("from_git", nargs="*", help=SUPPRESS)
    parser.add_argument("--all", action="store_true", help="list the unchanged sentences too")
    parser.add_argument(
        "--same", action="store_true", help='exit with 1 unless the verdict is "same"'
    )
    parser.add_argument("--html", metavar="OUT", help="write a side-by-side page")
    parser.add_argument("--redline", metavar="OUT", help="write a .docx of tracked changes")
    add_json_option(parser)
    parser.add_argument("--format", choices=FORMATS[:3], help="of text files, whatever their names")
    parser.add_argument("--encoding", metavar="NAME", help="such as cp1252; UTF-8 if left out")
    for side in "ab":
        parser.add_argument(f"--{side}-encoding", metavar="NAME", help=f"for {side.upper()} alone")
    add_verdict_options(parser)
    add_model_option(parser)


def run(arguments: Namespace) -> int:
    words = [arguments.a, *[arguments.b] * (arguments.b is not None), *arguments.from_git]
    under_git = "GIT_DIFF_PATH_TOTAL" in os.environ
    if len(words) == 2 and under_git and "BASE" in os.environ:
        # `git difftool` gives two copies, and their name only in this variable.
        return _compare_for_git(arguments, words, [os.environ["BASE"]] * 2)
    if len(words) == 2:
        return _compare(arguments, words, ["stdin" if path == "-" else path for path in words])
    if len(words) in _GIT_ARGUMENTS and all(map(_GIT_MODE.fullmatch, words[3:7:3])):
        return _compare_for_git(arguments, words[1:5:3], [words[0], *(words[7:8] or words[:1])])
    if len(words) == 1 and under_git:
        print(f"{printable(words[0])} is unmerged.")
        return 0
    raise InputError(f"Name two documents, A and B, not {len(words)}.")


def _compare_for_git(arguments: Namespace, paths: Sequence[str], tracked: Sequence[str]) -> int:
    names = [f"a/{tracked[0]}", f"b/{tracked[1]}"]
    if not arguments.json:
        print(printable(f"samesense diff {names[0]} {names[1]}"), flush=True)
    try:
        return _compare(arguments, paths, names)
    except InputError as error:
        if arguments.same:
            raise
        # Git would stop at a failure, and never show the files after this one.
        print(printable(f"Not compared: {error}"))
        return 0


def _compare(arguments: Namespace, paths: Sequence[str], names: Sequence[str]) -> int:
    options, outputs = verdict_options(arguments), _outputs(arguments)
    if list(paths) == ["-", "-"]:
        raise InputError("Only one document can come from stdin. Name a file for the other.")
    with ExitStack() as stack:
        files = {flag: stack.enter_context(replacing_file(p, paths)) for flag, p in outputs.items()}
        encodings = arguments.a_encoding, arguments.b_encoding
        a, b = (
            _read(path, name, encoding or arguments.encoding, arguments)
            for path, name, encoding in zip(paths, names, encodings, strict=True)
        )
        found = compare_documents(chosen_model(arguments), a, b, options)
        if "html" in files:
            from samesense.cli.diff_page import side_by_side

            files["html"].write(side_by_side(found, *names).encode(errors="replace"))
        if "redline" in files:
            from samesense.cli.diff_redline import write_redline

            write_redline(found, a, b, files["redline"])
    for warning in found.warnings:
        note(f"warning: {warning}")
    if arguments.json:
        print_json(found.to_dict())
    else:
        lines = list(diff_lines(found, printable, difference_marks(), unchanged=arguments.all))
        # A file has the changes, which leaves the summary's two lines.
        print("\n".join(lines[-2:] if outputs and not arguments.all else lines))
    return int(arguments.same and found.verdict != "same")


def _outputs(arguments: Namespace) -> dict[str, str]:
    given = {flag: getattr(arguments, flag) for flag in ("html", "redline")}
    outputs = {flag: path for flag, path in given.items() if path is not None}
    for flag, path in outputs.items():
        if path == "-":
            raise InputError(
                f"That can't go to stdout, which has the summary. Give --{flag} a name."
            )
    if len({real_path(path) for path in outputs.values()}) < len(outputs):
        raise InputError("--html and --redline name one file. Give each its own.")
    if "redline" in outputs:
        require_extra("documents", "--redline")
    return outputs


def _read(path: str, name: str, encoding: str | None, arguments: Namespace) -> Document:
    # Git says "/dev/null" for a side that has no file, on Windows too.
    path = os.devnull if path == "/dev/null" else path
    return replace(read_document(path, format=arguments.format, encoding=encoding), name=name)
