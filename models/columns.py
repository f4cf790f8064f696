"""A small table of arrays."""

from dataclasses import dataclass, fields
from typing import Self

import numpy as np


@dataclass(frozen=True)
class Columns:
    """Arrays of one length."""

    def __len__(self) -> int:
        return len(getattr(self, fields(self)[0].name))

    def __add__(self, other: Self) -> Self:
        return type(self)(
            **{name: np.concatenate([column, getattr(other, name)]) for name, column in vars(self).items()}
        )

    def __getitem__(self, rows: np.ndarray) -> Self:
        return type(self)(**{name: column[rows] for name, column in vars(self).items()})
