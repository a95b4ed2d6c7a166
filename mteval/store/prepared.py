"""Statements that run for every judgment, or for every row of an import.

SQLite answers these in a fraction of the time that SQLAlchemy takes to pass them on. So SQLAlchemy compiles
each once, and from then on it goes straight to the driver. On PostgreSQL it takes the usual way.
"""

import sqlite3
from collections import namedtuple
from collections.abc import Mapping, Sequence
from typing import Any, cast

from sqlalchemy import ColumnDefault, Connection, Dialect, Insert, Row, Select, Update, exc

Parameters = Mapping[str, Any]
Statement = Select[*tuple[Any, ...]] | Insert | Update


def driver_of(connection: Connection) -> sqlite3.Connection:
    return cast(sqlite3.Connection, connection.connection.dbapi_connection)


class Prepared:
    """A statement whose text does not depend on its parameters' values, as that of ``in_`` does."""

    def __init__(self, statement: Statement) -> None:
        self.statement = statement
        self._compiled: dict[tuple[str, ...], _Compiled] = {}

    def first(self, connection: Connection, parameters: Parameters) -> Row[*tuple[Any, ...]] | None:
        """The first row, to be read by position or by attribute."""
        if connection.dialect.name != "sqlite":
            return connection.execute(self.statement, parameters).first()
        compiled = self._for(connection.dialect, parameters)
        rows = compiled.run(connection, parameters)
        return compiled.row(rows[0]) if rows else None

    def one(self, connection: Connection, parameters: Parameters) -> Row[*tuple[Any, ...]]:
        row = self.first(connection, parameters)
        if row is None:
            raise exc.NoResultFound
        return row

    def run(self, connection: Connection, parameters: Parameters) -> None:
        if connection.dialect.name != "sqlite":
            connection.execute(self.statement, parameters)
        else:
            self._for(connection.dialect, parameters).run(connection, parameters)

    def run_many(self, connection: Connection, rows: Sequence[Parameters]) -> None:
        """Every row has the keys of the first."""
        if connection.dialect.name != "sqlite":
            connection.execute(self.statement, rows)
        else:
            compiled = self._for(connection.dialect, rows[0])
            connection.exec_driver_sql(compiled.text, [compiled.arguments(row) for row in rows])

    def _for(self, dialect: Dialect, parameters: Parameters) -> "_Compiled":
        names = tuple(parameters)
        if names not in self._compiled:
            self._compiled[names] = _Compiled(self.statement, dialect, names)
        return self._compiled[names]


class _Compiled:
    def __init__(self, statement: Statement, dialect: Dialect, given: tuple[str, ...]) -> None:
        compiled = statement.compile(dialect=dialect, column_keys=list(given))
        self.text = compiled.string
        binds = {name: bind for bind, name in compiled.bind_names.items()}
        self._names = compiled.positiontup or []
        self._fixed = {name: bind.value for name, bind in binds.items() if not bind.required}
        for column in compiled.insert_prefetch:
            if not (isinstance(column.default, ColumnDefault) and column.default.is_scalar):
                raise TypeError(f"{column} needs a value: only a constant default can be prepared.")
            self._fixed[column.key] = column.default.arg
        for name in given:
            self._fixed.pop(name, None)
        self._encoders = [
            (at, encode)
            for at, name in enumerate(self._names)
            if (encode := binds[name].type.dialect_impl(dialect).bind_processor(dialect))
        ]
        columns: Any = statement.exported_columns
        self._row: Any = namedtuple("Row", columns.keys(), rename=True)  # type: ignore[misc]
        self._decoders = [
            (at, decode)
            for at, column in enumerate(columns)
            if (decode := column.type.dialect_impl(dialect).result_processor(dialect, None))
        ]

    def arguments(self, parameters: Parameters) -> tuple[Any, ...]:
        fixed = self._fixed
        values = [fixed[name] if name in fixed else parameters[name] for name in self._names]
        for at, encode in self._encoders:
            values[at] = encode(values[at])
        return tuple(values)

    def run(self, connection: Connection, parameters: Parameters) -> list[Any]:
        try:
            return driver_of(connection).execute(self.text, self.arguments(parameters)).fetchall()
        except sqlite3.Error as error:
            raise exc.DBAPIError.instance(self.text, None, error, sqlite3.Error) from error

    def row(self, stored: tuple[Any, ...]) -> Row[*tuple[Any, ...]]:
        values = list(stored)
        for at, decode in self._decoders:
            values[at] = decode(values[at])
        return cast("Row[*tuple[Any, ...]]", self._row._make(values))
