"""The statements that every judgment or batch runs.

SQLAlchemy's work around one of them costs several times as much as the driver's own. So each is compiled
once, and goes to a cursor that its connection keeps for it.
"""

from collections import namedtuple
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache, reduce
from itertools import chain, islice, product, repeat
from typing import Any

from sqlalchemy import Connection, Dialect, Insert, Row, Select, Update, exc, select, true
from sqlalchemy.dialects import sqlite


@dataclass(frozen=True, eq=False)
class _Compiled:
    sql: str
    #: Every parameter, with the statement's own constants and the defaults of what an insert leaves out.
    constants: dict[str, Any]
    #: By position, what turns a column from the driver's type into its own, such as SQLite's 1 into True.
    readers: Mapping[int, Callable[[Any], Any]]


class Frequent:
    """Values reach the driver as they are, so a statement may take neither JSON nor a list for IN."""

    def __init__(self, statement: Select[*tuple[Any, ...]] | Insert | Update) -> None:
        self.statement = statement
        self._compiled: dict[tuple[str, ...], _Compiled] = {}
        self._columns = list(statement.selected_columns.items()) if isinstance(statement, Select) else []
        self.row: Any = namedtuple("row", [name for name, _ in self._columns])  # type: ignore[misc]

    def rows(self, connection: Connection, values: Mapping[str, Any]) -> list[Row[*tuple[Any, ...]]]:
        """Their columns can be read by name or position."""
        compiled = self.compiled_for(connection, values)
        found = _send_compiled(connection, compiled, values).fetchall()
        if compiled.readers:
            found = [list(row) for row in found]
            for row, (at, read) in product(found, compiled.readers.items()):
                row[at] = read(row[at])
        return list(map(self.row._make, found))

    def first(self, connection: Connection, values: Mapping[str, Any]) -> Row[*tuple[Any, ...]] | None:
        """For a query of one row or none."""
        # Reading to the end closes the query, which on SQLite would otherwise keep its snapshot.
        return next(iter(self.rows(connection, values)), None)

    def run(self, connection: Connection, values: Mapping[str, Any]) -> None:
        _send_compiled(connection, self.compiled_for(connection, values), values)

    def compiled_for(self, connection: Connection, values: Mapping[str, Any]) -> _Compiled:
        if (compiled := self._compiled.get(key := (connection.dialect.name, *values))) is None:
            compiled = self._compiled[key] = self._compile(connection.dialect, list(values))
        return compiled

    def _compile(self, dialect: Dialect, names: list[str]) -> _Compiled:
        readers = {}
        if dialect.name == "sqlite":
            dialect = sqlite.dialect(paramstyle="named")
            types = (column.type.dialect_impl(dialect) for _, column in self._columns)
            found = (each.result_processor(dialect, None) for each in types)
            readers = {at: read for at, read in enumerate(found) if read}
        compiled: Any = self.statement.compile(dialect=dialect, column_keys=names)
        defaults = {column.key: column.default.arg for column in compiled.insert_prefetch}
        return _Compiled(compiled.string, {**compiled.params, **defaults}, readers)


Call = tuple[Frequent, Mapping[str, Any]]


def first_of_each(connection: Connection, *calls: Call) -> dict[Frequent, Row[*tuple[Any, ...]] | None]:
    """In one round trip, for queries whose first column is never null.

    They are joined to the first query, so where that finds no row, all of them give None.
    """
    queries = [query for query, _ in calls]
    cells = iter(_side_by_side(*queries).first(connection, _values(calls)) or repeat(None))
    rows = [query.row._make(islice(cells, len(query.row._fields))) for query in queries]
    return {query: None if row[0] is None else row for query, row in zip(queries, rows, strict=True)}


@cache
def _side_by_side(*queries: Any) -> Frequent:
    parts = [query.statement.subquery() for query in queries]
    columns = (column.label(f"c{at}") for at, column in enumerate(chain(*(part.c for part in parts))))
    return Frequent(
        select(*columns).select_from(reduce(lambda left, right: left.outerjoin(right, true()), parts))
    )


def _values(calls: Iterable[Call]) -> dict[str, Any]:
    return dict(chain.from_iterable(values.items() for _, values in calls))


def run_together(connection: Connection, *writes: Call) -> None:
    """In one round trip on PostgreSQL. So none may read what another writes, or share a parameter's name."""
    if connection.dialect.name == "sqlite":
        for statement, values in writes:
            statement.run(connection, values)
    else:
        joined = _joined(*(statement.compiled_for(connection, values) for statement, values in writes))
        _send_compiled(connection, joined, _values(writes))


@cache
def _joined(*parts: _Compiled) -> _Compiled:
    constants = {name: value for part in parts for name, value in part.constants.items()}
    assert len(constants) == sum(len(part.constants) for part in parts)
    *earlier, last = parts
    named = ", ".join(f"write{at} AS ({part.sql})" for at, part in enumerate(earlier))
    return _Compiled(f"WITH {named} {last.sql}", constants, {}) if earlier else last


def _send_compiled(connection: Connection, compiled: _Compiled, values: Mapping[str, Any]) -> Any:
    return send(connection, compiled.sql, {**compiled.constants, **values}, kept_as=compiled.sql)


def send(connection: Connection, sql: str, values: Mapping[str, Any] | None = None, kept_as: str = "") -> Any:
    """Run SQL on the driver itself, and return the cursor. Errors are SQLAlchemy's, as everywhere else."""
    pooled = connection.connection
    try:
        if (cursor := pooled.info.get(("cursor", kept_as))) is None:
            cursor = pooled.info["cursor", kept_as] = pooled.cursor()
        return cursor.execute(sql, values)
    except connection.dialect.loaded_dbapi.Error as error:
        if getattr(pooled.dbapi_connection, "closed", False):
            connection.invalidate(error)
        raise exc.DBAPIError.instance(sql, None, error, connection.dialect.loaded_dbapi.Error) from error
