"""The shape of a table declaration, from which its Arrow schema, checks and catalog comments all follow."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import pyarrow as pa


@dataclass(frozen=True)
class Column:
    name: str
    type: pa.DataType
    comment: str
    nullable: bool = False
    within: tuple[float, float] | None = None


@dataclass(frozen=True)
class Table:
    name: str
    comment: str
    key: tuple[Column, ...]
    values: tuple[Column, ...]

    @property
    def columns(self) -> tuple[Column, ...]:
        return self.key + self.values

    @cached_property
    def schema(self) -> pa.Schema:
        return pa.schema(pa.field(column.name, column.type, column.nullable) for column in self.columns)

    @property
    def partition(self) -> tuple[str, ...]:
        """The columns that choose a row's file: one a league and season keeps both writes and scans quick."""
        return tuple(column.name for column in self.key if column.name in ("league", "season"))

    def rows(self, columns: Mapping[str, Any], **constants: Any) -> pa.Table:
        """Cast arrays, and values that every row shares, to the declared schema. NaN becomes null."""
        length = len(next(iter(columns.values()))) if columns else 1
        arrays = [
            pa.repeat(pa.scalar(constants[field.name], field.type), length)
            if field.name in constants
            else _cast(columns[field.name], field.type)
            for field in self.schema
        ]
        return pa.Table.from_arrays(arrays, schema=self.schema)

    def from_dicts(self, rows: Sequence[Mapping[str, Any]], **constants: Any) -> pa.Table:
        """A value that a row lacks is null."""
        names = [name for name in self.schema.names if name not in constants]
        return self.rows({name: [row.get(name) for row in rows] for name in names}, **constants)

    def check(self, rows: pa.Table) -> None:
        """A row that fails here is a bug in Seedline, and must not be published."""
        import pyarrow.compute as pc  # slow to load, and only writers need it

        for column in self.columns:
            values = rows[column.name]
            if values.null_count and not column.nullable:
                raise ValueError(f"{self.name}.{column.name} has missing values")
            if pa.types.is_floating(column.type) and pc.any(pc.is_inf(values)).as_py():
                raise ValueError(f"{self.name}.{column.name} has infinite values")
            if column.within and values.null_count < len(values):
                least, most = pc.min_max(values).as_py().values()
                if least < column.within[0] or most > column.within[1]:
                    raise ValueError(f"{self.name}.{column.name} runs from {least} to {most}, outside {column.within}")
        if rows.group_by([column.name for column in self.key]).aggregate([]).num_rows < rows.num_rows:
            raise ValueError(f"{self.name} has rows with the same key")


class View(NamedTuple):
    name: str
    comment: str
    sql: str
    columns: dict[str, str]  # their comments


def comments(table: Table) -> dict[str, str]:
    return {column.name: column.comment for column in table.columns}


def _cast(values: Any, kind: pa.DataType) -> pa.Array:
    return values.cast(kind) if isinstance(values, pa.Array) else pa.array(values, kind, from_pandas=True)
