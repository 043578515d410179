"""A folder of named arrays: how each kind is written, and how it is mapped back into memory."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
import polars as pl
import pyarrow as pa
from annoy import AnnoyIndex
from numpy.typing import NDArray

from outfitter.arrays import Rows

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Stored: TypeAlias = "NDArray[Any] | Rows | csr_array | AnnoyIndex | pl.DataFrame"


@dataclass(frozen=True)
class Part:
    folder: Path

    def write(self, contents: Mapping[str, Stored]) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        for name, value in contents.items():
            if isinstance(value, np.ndarray):
                np.save(self.folder / f"{name}.npy", np.require(value, requirements="C"), allow_pickle=False)
            elif isinstance(value, pl.DataFrame):
                batch, level = max(value.height, 1), pl.CompatLevel.newest()
                value.rechunk().write_ipc(self.folder / f"{name}.arrow", record_batch_size=batch, compat_level=level)
            elif isinstance(value, AnnoyIndex):
                value.save(str(self.folder / f"{name}.ann"))
                value.unload()
            else:
                rows = value if isinstance(value, Rows) else Rows(value.indptr, value.indices, value.data)
                self.write(
                    {
                        f"{name}.starts": rows.starts.astype(np.int64, copy=False),
                        f"{name}.items": rows.items.astype(np.int32, copy=False),
                        f"{name}.weights": rows.weights.astype(np.float32, copy=False),
                    }
                )

    def __contains__(self, name: str) -> bool:
        return any(self.folder.glob(f"{name}.*"))

    def array(self, name: str) -> NDArray[Any]:
        # A plain view of the map: indexing a np.memmap runs Python code each time.
        return np.asarray(np.load(self.folder / f"{name}.npy", mmap_mode="r", allow_pickle=False))

    def rows(self, name: str) -> Rows:
        """What was written as `Rows` or as a SciPy CSR matrix."""
        return Rows(*(self.array(f"{name}.{field}") for field in ("starts", "items", "weights")))

    def table(self, name: str) -> pl.DataFrame:
        # Polars would copy the file into each worker's own memory.
        return pl.DataFrame(pa.ipc.open_file(pa.memory_map(str(self.folder / f"{name}.arrow"))).read_all())

    def index(self, name: str, width: int) -> AnnoyIndex:
        """An angular Annoy index. Annoy's own `dot` metric finds wrong neighbours."""
        index = AnnoyIndex(width, "angular")
        index.load(str(self.folder / f"{name}.ann"))
        return index
