"""Refusing an ONNX graph that could do more than arithmetic on its own bytes.

ONNX Runtime reads any file under the working folder that a tensor names, and has no switch against
it. The `onnx` package isn't in the base install, so this walks the protobuf fields itself.
"""

from collections.abc import Iterator

# The numbers of fields in onnx.proto. These hold a message that is looked into.
_INNER = {
    "model": {7: "graph"},
    "graph": {1: "node", 5: "tensor"},
    "node": {5: "attribute"},
    "attribute": {5: "tensor"},
    "tensor": {},
}
# These hold names, shapes and numbers. That leaves out external data, functions, sparse tensors
# and the inner graphs of loops, and whatever ONNX adds later.
_PLAIN = {
    "model": {1, 2, 3, 4, 5, 6, 8, 14},
    "graph": {2, 10, 11, 12, 13, 14, 16},
    "node": {1, 2, 3, 4, 6, 9},
    "attribute": {1, 2, 3, 4, 7, 8, 9, 13, 20},
    "tensor": {1, 2, 4, 5, 7, 8, 9, 10, 11, 12, 16},
}
# These must be at their defaults: the standard operators, and data held inside.
_DEFAULT_ONLY = {("node", 7), ("tensor", 14)}

_NUMBER, _SIZED = 0, 2
_FIXED_SIZES = {1: 8, 5: 4}


def check_graph(graph: bytes) -> None:
    """Raise ValueError unless the graph is self-contained and has only standard operators."""
    _check("model", memoryview(graph))


def _check(message: str, content: memoryview) -> None:
    for number, value in _fields(content):
        if number in _INNER[message] and isinstance(value, memoryview):
            _check(_INNER[message][number], value)
        elif number not in _PLAIN[message] and (value or (message, number) not in _DEFAULT_ONLY):
            raise ValueError(
                "the graph has outside data, a custom operator or an inner graph, "
                f"in field {number} of a {message}"
            )


def _fields(content: memoryview) -> Iterator[tuple[int, int | memoryview]]:
    place = 0
    while place < len(content):
        key, place = _varint(content, place)
        number, layout = divmod(key, 8)
        if layout == _NUMBER:
            value, place = _varint(content, place)
            yield number, value
            continue
        size = _FIXED_SIZES.get(layout)
        if layout == _SIZED:
            size, place = _varint(content, place)
        if size is None or place + size > len(content):
            raise ValueError("the graph isn't an ONNX file")
        yield number, content[place : place + size]
        place += size


def _varint(content: memoryview, start: int) -> tuple[int, int]:
    value = 0
    for index, byte in enumerate(content[start : start + 10]):
        value |= (byte & 0x7F) << 7 * index
        if byte < 0x80:
            return value, start + index + 1
    raise ValueError("the graph isn't an ONNX file")
