"""A diff as one self-contained page, in the markup and styles of the service's own view."""

import re
from html import escape
from importlib.resources import files

from samesense.cli.terminal import printable
from samesense.jobs.diff.result import Diff, Segment, notes_on, percent
from samesense.results import DETAIL, Difference, Span, pieces
from samesense.version import __version__

_STYLE_SHEETS = ("theme.css", "documents.css")


def side_by_side(diff: Diff, name_a: str, name_b: str) -> str:
    """It has no script, and loads nothing."""
    folder = files("samesense") / "server" / "page"
    styles = "\n".join((folder / name).read_text("utf-8") for name in _STYLE_SHEETS)
    name_a, name_b = _text(name_a), _text(name_b)
    warnings = "".join(f'<p class="warning">{_text(str(each))}</p>' for each in diff.warnings)
    tally = "".join(_badge(status, f"{n:,} {status}") for status, n in diff.counts.items() if n)
    rows = "\n".join(_row(number, each) for number, each in enumerate(diff.segments, 1))
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{name_a} against {name_b}</title>
<style>
{styles}</style>
</head>
<body>
<main>
<h1><bdi>{name_a}</bdi> against <bdi>{name_b}</bdi></h1>
<p class="quiet">Compared by samesense {__version__}, with the model {diff.fingerprint}</p>
<div class="card">
<div class="overview">
<h2 class="verdict">{_badge(diff.verdict, diff.verdict)}</h2>
<div class="coverage">
{_coverage(diff.a_covered, "A", "B")}
{_coverage(diff.b_covered, "B", "A")}
</div>
</div>
{_conflicts(diff)}{warnings}
<p class="tally">{tally}<label><input type="checkbox"> Hide unchanged</label></p>
<table class="segments">
<thead><tr>
<th scope="col">Status</th><th scope="col">A: <bdi>{name_a}</bdi></th>
<th scope="col">B: <bdi>{name_b}</bdi></th>
</tr></thead>
<tbody>
{rows}
</tbody>
</table>
</div>
</main>
</body>
</html>
"""


def _text(text: str) -> str:
    return escape(printable(re.sub(r"\s+", " ", text)))


def _badge(state: str, label: str) -> str:
    return f'<span class="badge" data-state="{state}">{label}</span>'


def _coverage(share: float, own: str, other: str) -> str:
    meter = f'<meter value="{share}" aria-hidden="true"></meter>'
    return f"<p><b>{percent(share)}</b> of {own} is found in {other}{meter}</p>"


def _conflicts(diff: Diff) -> str:
    items = [
        f'<li><a href="#segment-{number}">{_text(segment.b_place or "")}</a> '
        f"<span>{'; '.join(_conflict_messages(segment))}</span></li>\n"
        for number, segment in enumerate(diff.segments, 1)
        if segment.status == "conflict"
    ]
    title = f"{len(items):,} conflict{'s' * (len(items) > 1)}"
    listing = "".join(items)
    return listing and f'<nav class="conflicts"><h2>{title}</h2><ol>\n{listing}</ol></nav>\n'


def _conflict_messages(segment: Segment) -> list[str]:
    return [_quoting(each) for each in segment.differences if each.kind != DETAIL]


def _quoting(difference: Difference) -> str:
    """Its message, with each quotation isolated, in case that runs right to left."""
    message, markup, position = difference.message, "", 0
    for span in (*difference.a, *difference.b):
        quoted = " ".join(span.text.split())
        if (start := message.find(quoted, position or message.find(": ") + 1)) >= 0:
            markup += f"{_text(message[position:start])}<bdi>{_text(quoted)}</bdi>"
            position = start + len(quoted)
    return markup + _text(message[position:])


def _row(number: int, segment: Segment) -> str:
    moved = ' class="moved"' if segment.moved else ""
    status = (
        f"{_badge(segment.status, segment.status)}<small>{', '.join(notes_on(segment))}</small>"
    )
    cells = _cell(segment, "a", segment.a) + _cell(segment, "b", segment.b)
    return (
        f'<tr id="segment-{number}" data-state="{segment.status}"{moved}>'
        f'<th scope="row">{status}</th>{cells}</tr>'
    )


def _cell(segment: Segment, side: str, span: Span | None) -> str:
    if span is None:
        return "<td></td>"
    words = "".join(
        f'<mark class="{mark}">{_text(text)}</mark>' if mark else _text(text)
        for text, mark in pieces(span, segment.differences, side)
    )
    items = "".join(f"<li>{_quoting(each)}</li>" for each in segment.differences)
    messages = f'<ul class="differences">{items}</ul>' if items and side == "b" else ""
    return (
        f'<td><small class="place">{_text(getattr(segment, f"{side}_place"))}</small>'
        f'<span class="words" dir="auto">{words}</span>{messages}</td>'
    )
