"""Arrays as the bytes of an .npz file. What is read may be a stranger's."""

import io
import math
import zipfile
import zlib
from collections.abc import Mapping
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

MAX_UNPACKED_BYTES = 4 << 30
# Weights pack to a half or a tenth. Only small arrays, mostly of zeros, pack much tighter.
_MAX_PACKING, _SMALL_BYTES = 200, 32 << 20
# Booleans, integers, floats and text. Objects would need pickle.
_PLAIN_KINDS = "biufU"
_HEADER_READERS = {
    (1, 0): np.lib.format.read_array_header_1_0,
    (2, 0): np.lib.format.read_array_header_2_0,
}


def pack_arrays(arrays: Mapping[str, NDArray[Any]]) -> bytes:
    buffer = io.BytesIO()
    # Before NumPy 2.2, `allow_pickle=False` would be saved as one more array.
    np.savez_compressed(buffer, **dict[str, Any](arrays))
    return buffer.getvalue()


def unpack_arrays(content: bytes) -> dict[str, NDArray[Any]]:
    """Raises ValueError, before taking the memory, for sizes that the content doesn't bear out."""
    limit = min(max(_MAX_PACKING * len(content), _SMALL_BYTES), MAX_UNPACKED_BYTES)
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            members = archive.infolist()
            if sum(member.file_size for member in members) > limit:
                raise ValueError(f"it unpacks to more than {limit:,} bytes")
            return {each.filename.removesuffix(".npy"): _array(archive, each) for each in members}
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OverflowError) as error:
        raise ValueError("it isn't an archive of arrays") from error


def _array(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> NDArray[Any]:
    # Python unpacks the other methods without a bound.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError("it is packed by an unknown method")
    with archive.open(member) as stream:
        shape, dtype = _header(stream)
        if dtype.kind not in _PLAIN_KINDS or not dtype.itemsize:
            raise ValueError("it holds something other than numbers and text")
        # An empty array takes no room, but a loop over its rows would.
        cells = math.prod(max(size, 1) for size in shape)
        holds_all = math.prod(shape) * dtype.itemsize == member.file_size - stream.tell()
        if not holds_all or min(shape, default=0) < 0 or cells > member.file_size + (1 << 16):
            raise ValueError("an array hasn't the size that it declares")
        stream.seek(0)
        return np.asarray(np.lib.format.read_array(stream, allow_pickle=False))


def _header(stream: IO[bytes]) -> tuple[tuple[int, ...], np.dtype[Any]]:
    try:
        shape, _, dtype = _HEADER_READERS[np.lib.format.read_magic(stream)](stream)
    except Exception as error:  # NumPy lets its parsers' errors through, of many classes.
        raise ValueError("it isn't an archive of arrays") from error
    return shape, dtype
