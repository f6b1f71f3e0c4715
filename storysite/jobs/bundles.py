"""A model on disk: `.npy` arrays and one JSON file, never pickle."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import xxhash

Bundle = Mapping[str, Any]  # Each value is an array, or anything that JSON holds.

FORMAT = 1
MANIFEST = "manifest.json"
VALUES = "values.json"


class DamagedBundle(Exception):
    pass


def write(bundle: Bundle, folder: Path) -> None:
    folder.mkdir()
    arrays = {name: value for name, value in bundle.items() if isinstance(value, np.ndarray)}
    files = {name: f"{number}.npy" for number, name in enumerate(arrays)}
    for name, array in arrays.items():
        np.save(folder / files[name], array, allow_pickle=False)
    values = {name: value for name, value in bundle.items() if name not in arrays}
    (folder / VALUES).write_text(json.dumps({"arrays": files, "values": values}))
    checksums = {path.name: _checksum(path) for path in folder.iterdir()}
    (folder / MANIFEST).write_text(json.dumps({"format": FORMAT, "checksums": checksums}))
    for path in [*folder.iterdir(), folder]:  # On disk before the database points at it.
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def read(folder: Path) -> Bundle:
    """Arrays are memory-mapped, so all processes on a machine share one copy."""
    try:
        for name, checksum in json.loads((folder / MANIFEST).read_bytes())["checksums"].items():
            if _checksum(folder / name) != checksum:
                raise DamagedBundle(f"{name} in {folder} has changed since it was written")
        contents = json.loads((folder / VALUES).read_bytes())
    except (FileNotFoundError, ValueError, KeyError, TypeError) as error:
        raise DamagedBundle(f"{folder} cannot be read: {error}") from error
    # A plain view, because indexing a `memmap` goes through Python.
    arrays = {
        name: np.asarray(np.load(folder / file, mmap_mode="r")) for name, file in contents["arrays"].items()
    }
    return contents["values"] | arrays


def _checksum(path: Path) -> str:
    digest = xxhash.xxh3_64()
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            digest.update(block)
    return digest.hexdigest()
