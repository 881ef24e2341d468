"""A raster as it was read: its values north up, and where they lie."""

from dataclasses import dataclass, replace

import numpy as np

from ._grid import Floats, Grid


@dataclass(frozen=True)
class Raster:
    """`values` is NaN where there is no data. `form` tells the user what kind of file it was.

    A reader leaves the values as they are stored, since a no-data code is a stored number. Its
    `packing` is then the scale and the offset that unpack them, and `unwritten` is a value in it
    that may only mark the cells that were never written.
    """

    form: str
    values: Floats
    grid: Grid | None = None
    packing: tuple[float, float] = (1.0, 0.0)
    unwritten: float | None = None

    def north_up(self) -> "Raster":
        """The same map, with y falling down its rows and x rising along them."""
        if self.grid is None:
            return self
        values, (a, b, c, d, e, f) = self.values, self.grid.transform
        if abs(b) > abs(a):
            values, a, b, d, e = values.T, b, a, e, d
        rows, columns = values.shape
        if e > 0:
            values, b, c, e, f = values[::-1], -b, c + b * rows, -e, f + e * rows
        if a < 0:
            values, a, c, d, f = values[:, ::-1], -a, c + a * columns, -d, f + d * columns
        grid = Grid(self.grid.crs, (a, b, c, d, e, f), (rows, columns))
        return replace(self, values=np.ascontiguousarray(values), grid=grid)

    def __str__(self) -> str:
        rows, columns = self.values.shape
        system = f" in {self.grid.system.name}" if self.grid and self.grid.on_earth else ""
        gaps = int(np.isnan(self.values).sum())
        size = str(self.grid or f"{rows:,} x {columns:,} cells")
        return f"{self.form}{system}; {size}" + (f", {gaps:,} without data" if gaps else "")
