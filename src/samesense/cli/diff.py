"""`samesense diff`: two documents, sentence by sentence."""

from argparse import ArgumentParser, Namespace
from contextlib import nullcontext

from samesense.cli.options import (
    add_json_option,
    add_model_option,
    add_verdict_options,
    chosen_model,
    verdict_options,
)
from samesense.cli.terminal import difference_marks, note, print_json, printable
from samesense.errors import InputError
from samesense.io.destination import replacing_file
from samesense.io.source import open_text
from samesense.jobs.diff import MAX_DOCUMENT_CHARACTERS, check_document, compare_documents
from samesense.jobs.diff.result import diff_lines


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Conflicts are marked [[like this]], and details on one side only {like this}."
    parser.add_argument("a", metavar="A", help="the first or older document: a text file, or -")
    parser.add_argument("b", metavar="B", help="the second or newer one")
    parser.add_argument("--all", action="store_true", help="list the unchanged sentences too")
    parser.add_argument(
        "--same", action="store_true", help='exit with 1 unless the verdict is "same"'
    )
    parser.add_argument("--html", metavar="OUT", help="write a side-by-side page")
    add_json_option(parser)
    parser.add_argument("--encoding", metavar="NAME", help="such as cp1252; UTF-8 if left out")
    for side in "ab":
        parser.add_argument(f"--{side}-encoding", metavar="NAME", help=f"for {side.upper()} alone")
    add_verdict_options(parser)
    add_model_option(parser)


def run(arguments: Namespace) -> int:
    options, paths = verdict_options(arguments), [arguments.a, arguments.b]
    if paths == ["-", "-"]:
        raise InputError("Only one document can come from stdin. Name a file for the other.")
    if arguments.html == "-":
        raise InputError("The page can't go to stdout, which has the summary. Give --html a name.")
    wants_page = arguments.html is not None
    with replacing_file(arguments.html, paths) if wants_page else nullcontext() as page:
        a = _read(arguments.a, arguments.a_encoding or arguments.encoding)
        b = _read(arguments.b, arguments.b_encoding or arguments.encoding)
        found = compare_documents(chosen_model(arguments), a, b, options)
        if page:
            from samesense.cli.diff_page import side_by_side

            names = ["stdin" if path == "-" else path for path in paths]
            page.write(side_by_side(found, *names).encode(errors="replace"))
    for warning in found.warnings:
        note(f"warning: {warning}")
    if arguments.json:
        print_json(found.to_dict())
    else:
        lines = list(diff_lines(found, printable, difference_marks(), unchanged=arguments.all))
        # The page has the changes, which leaves the summary's two lines.
        print("\n".join(lines[-2:] if wants_page and not arguments.all else lines))
    return int(arguments.same and found.verdict != "same")


def _read(path: str, encoding: str | None) -> str:
    """The file's text, with its own line endings, so that offsets hold."""
    lines, length = [], 0
    with open_text(path, encoding) as source:
        for line in source.lines():
            lines.append(line)
            length += len(line)
            if length > MAX_DOCUMENT_CHARACTERS:
                break
    text = "".join(lines)
    check_document(text, source.name)
    return text
