"""`samesense score`: a table of pairs in, the same table out with a score on each row."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import islice
from pathlib import Path

from samesense import progress
from samesense.cli.checks import Check, Outcome, add_junit_option, run_check
from samesense.cli.options import (
    add_model_option,
    add_verdict_options,
    chosen_model,
    positive_integer,
    verdict_options,
)
from samesense.cli.table_options import (
    add_output_options,
    add_pair_columns,
    add_table_options,
    chosen_output,
    table_options,
    writes_to_stdout,
)
from samesense.cli.terminal import note
from samesense.errors import InputError
from samesense.extras import require_extra
from samesense.io.destination import is_device
from samesense.io.tables.cells import cell_list, cell_text, cell_texts
from samesense.io.tables.columns import text_columns
from samesense.io.tables.reading import open_table
from samesense.io.tables.table import Row, Table
from samesense.jobs.oneway import Case
from samesense.jobs.scoring.checkpoints import Checkpoints, work_folder
from samesense.jobs.scoring.engine import Engine
from samesense.jobs.scoring.folders import check_target, score_files, score_folder, tables_in
from samesense.jobs.scoring.parts import Parts
from samesense.jobs.scoring.task import NewCells, Task, check_lengths, comparing, reason_of
from samesense.model import load
from samesense.models.compute import Compute
from samesense.models.inputs import checked_text
from samesense.models.protocols import DECIMALS
from samesense.results import Explanation


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file",
        nargs="?",
        default="-",
        metavar="FILE",
        help="CSV, TSV, JSON, a workbook, Parquet or a folder of them; stdin if - or left out",
    )
    add_pair_columns(parser)
    parser.add_argument("--explain", action="store_true", help="also add a verdict and its reason")
    parser.add_argument(
        "--same",
        action="store_true",
        help='as --explain, and exit with 1 unless every verdict is "same"; a cell may then hold a '
        "JSON list of references, of which any will do",
    )
    add_junit_option(parser, "--same")
    add_verdict_options(parser)
    add_model_option(parser)
    add_output_options(parser)
    add_table_options(parser)
    group = parser.add_argument_group("long jobs", "These need -o, which for a folder is a folder.")
    group.add_argument(
        "--resume",
        action="store_true",
        help="keep finished work beside OUT, and carry on from any that is there",
    )
    group.add_argument(
        "--engine",
        choices=("local", "ray"),
        default="local",
        help="where the work runs; on Ray, --threads is for each worker (default: %(default)s)",
    )
    group.add_argument(
        "--address",
        metavar="HOST:PORT",
        help="a running Ray cluster, or auto; without it, one is started on this machine",
    )
    group.add_argument(
        "--workers",
        type=positive_integer,
        metavar="N",
        help="the most Ray workers (default: as many as there are cores for)",
    )


def run(arguments: Namespace) -> int:
    if arguments.same or arguments.junit:
        return _check_rows(arguments)
    verdicts = verdict_options(arguments) if arguments.explain else None
    if not verdicts and (arguments.ignore or arguments.alias):
        raise InputError("--ignore and --alias change verdicts, not scores. Add --explain.")
    reading = table_options(arguments, arguments.a, arguments.b)
    task = Task(
        reading, arguments.a, arguments.b, arguments.prefix, verdicts, arguments.guard_formulas
    )
    is_folder = arguments.file != "-" and bool(arguments.file) and Path(arguments.file).is_dir()
    _check_long_job_options(arguments, is_folder)
    (_score_folder if is_folder else _score_table)(arguments, task)
    return 0


def _check_rows(arguments: Namespace) -> int:
    if arguments.resume or arguments.engine != "local" or arguments.address or arguments.workers:
        raise InputError("--same and --junit check one table at once. For a long job, --explain.")
    policy, model = verdict_options(arguments), chosen_model(arguments)

    def reader(table: Table) -> Callable[[Row], Case]:
        columns = text_columns(table, arguments.a, arguments.b, lists=True)
        note(comparing(table, columns))

        def case(row: Row) -> Case:
            cells = [row.cells[column] for column in columns]
            # Two lists are data, to be compared whole.
            text, others = sorted(cells, key=lambda cell: cell_list(cell) is not None)
            texts = cell_texts(others) if cell_list(text) is None else [cell_text(others)]
            first, *rest = (checked_text(t, table.where(row)) for t in [cell_text(text), *texts])
            return Case(first, tuple(rest) or ("",))

        return case

    def outcomes(cases: Sequence[Case]) -> list[Outcome]:
        pairs = [(case.text, other) for case in cases for other in case.against]
        explained = iter(model.explain_batch(pairs, policy))
        return [_best(islice(explained, len(case.against))) for case in cases]

    added = {"score": float, "verdict": str, "reason": str}
    check = Check("same", added, (arguments.a, arguments.b), reader, outcomes)
    return run_check(arguments, check, may_fail=True)


def _best(explained: Iterable[Explanation]) -> Outcome:
    best = max(explained, key=lambda each: (each.verdict == "same", each.score))
    is_blank = any(warning.code == "blank" for warning in best.warnings)
    cells = [None if is_blank else round(best.score, DECIMALS), best.verdict, reason_of(best)]
    return Outcome(best.verdict, reason_of(best), cells, best, best.warnings)


def _check_long_job_options(arguments: Namespace, is_folder: bool) -> None:
    on_ray = arguments.engine == "ray"
    if not on_ray and (arguments.address is not None or arguments.workers):
        raise InputError("--address and --workers are for Ray. Add --engine ray.")
    if is_folder and writes_to_stdout(arguments):
        raise InputError(f"{arguments.file} is a folder. Give -o a new folder to write to.")
    is_stream = writes_to_stdout(arguments) or is_device(Path(arguments.output))
    if (on_ray or arguments.resume) and is_stream:
        flag = "--engine ray" if on_ray else "--resume"
        raise InputError(f"{flag} keeps its work beside the output. Give -o a file's name.")
    if on_ray:
        if not (is_folder or (arguments.file != "-" and Path(arguments.file).is_file())):
            raise InputError(f"Ray reads a file or a folder, and {arguments.file} is neither.")
        require_extra("ray", "--engine ray")


def _score_table(arguments: Namespace, task: Task) -> None:
    on_ray = arguments.engine == "ray"
    with ExitStack() as stack:
        if kept := on_ray or arguments.resume:
            work = stack.enter_context(work_folder(Path(arguments.output), resume=arguments.resume))
        output = stack.enter_context(chosen_output(arguments, [arguments.file]))
        streaming = writes_to_stdout(arguments)
        table = stack.enter_context(open_table(arguments.file, task.reading, streaming=streaming))
        columns = task.columns(table)
        note(comparing(table, columns))
        check_lengths(table, columns)
        if on_ray:
            with _engine(arguments) as engine:
                model, file = engine.model, Path(arguments.file).absolute()
                task = task.of(model)
                parts = Parts(task, file.parent, Checkpoints(work, task, model))
                score_files(parts, [file.name], table.row_count or 0, engine)
        else:
            model = chosen_model(arguments)
            task = task.of(model)
        new_cells: NewCells = partial(task.new_cells, model)
        if kept:
            new_cells = partial(Checkpoints(work, task, model).fetch, new_cells)
        with progress.task("Writing" if on_ray else "Scoring", table.row_count, "rows") as advance:
            task.write(output, table, columns, new_cells, advance)


def _score_folder(arguments: Namespace, task: Task) -> None:
    source, target = Path(arguments.file).absolute(), Path(arguments.output)
    check_target(source, target)
    names = tables_in(source)
    with work_folder(target, resume=arguments.resume) as work, _engine(arguments) as engine:
        parts = Parts(task.of(engine.model), source, Checkpoints(work, task, engine.model))
        score_folder(parts, names, target, engine)


@contextmanager
def _engine(arguments: Namespace) -> Iterator[Engine]:
    if arguments.engine == "local":
        yield Engine(chosen_model(arguments))
        return
    from samesense.jobs.scoring.ray_cluster import cluster

    # --threads and --device are the workers'. This machine may have no GPU.
    model = load(arguments.model, language=arguments.language)
    compute = Compute(arguments.threads, arguments.device)
    with cluster(arguments.address):
        from samesense.jobs.scoring.ray_engine import RayEngine

        yield RayEngine(model, compute, arguments.workers, private=arguments.address is None)
