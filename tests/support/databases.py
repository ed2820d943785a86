"""Real databases, as judges of the exported SQL."""

import os
import shutil
import socket
import sqlite3
import subprocess
import tempfile
from contextlib import contextmanager
from datetime import date
from pathlib import Path

import duckdb
import polars as pl
import psycopg

from tests.support.outside import missing

POSTGRES_TYPES = {
    pl.Float64: "float8",
    pl.Float32: "float4",
    pl.Int64: "int8",
    pl.String: "text",
    pl.Boolean: "bool",
    pl.Date: "date",
    pl.Datetime: "timestamp",
}


def quoted(name):
    return '"' + name.replace('"', '""') + '"'


def in_sqlite(frame, expressions):
    database = sqlite3.connect(":memory:")
    database.execute(f"CREATE TABLE t ({', '.join(map(quoted, frame.columns))})")
    rows = [[str(cell) if isinstance(cell, date) else cell for cell in row] for row in frame.rows()]
    database.executemany(f"INSERT INTO t VALUES ({', '.join('?' * frame.width)})", rows)
    return database.execute(f"SELECT {', '.join(expressions)} FROM t ORDER BY rowid").fetchall()


def in_duckdb(frame, expressions):
    with duckdb.connect() as database:
        database.register("arrived", frame.to_arrow())
        database.execute("CREATE TABLE t AS FROM arrived")
        return database.execute(f"SELECT {', '.join(expressions)} FROM t").fetchall()


def in_postgres(database, frame, expressions):
    columns = [f"{quoted(own.name)} {POSTGRES_TYPES[own.dtype.base_type()]}" for own in frame]
    with database.transaction(force_rollback=True), database.cursor() as cursor:
        cursor.execute(f"CREATE TABLE t ({', '.join(columns)}, row_place serial)")
        with cursor.copy(f"COPY t ({', '.join(map(quoted, frame.columns))}) FROM STDIN") as copy:
            for row in frame.rows():
                copy.write_row(row)
        return cursor.execute(
            f"SELECT {', '.join(expressions)} FROM t ORDER BY row_place"
        ).fetchall()


@contextmanager
def postgres_server():
    """A connection to a new server on loopback, which is removed afterwards."""
    found = shutil.which("initdb") or max(
        Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None
    )
    if not found:
        missing("PostgreSQL is not installed")
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def run(program, *arguments):
            command = [Path(found).with_name(program), "-D", f"{folder}/data", *arguments]
            subprocess.run(command, check=True, capture_output=True, user=user, cwd=folder)

        run(
            "initdb",
            "--no-sync",
            "--auth=trust",
            "--username=tests",
            "--encoding=UTF8",
            "--no-locale",
        )
        options = f"-h 127.0.0.1 -p {port} -k {folder} -c jit=off -F"
        run("pg_ctl", "start", "--wait", "--log", f"{folder}/log", "-o", options)
        try:
            with psycopg.connect(
                host="127.0.0.1", port=port, user="tests", dbname="postgres"
            ) as own:
                yield own
        finally:
            run("pg_ctl", "stop", "--mode=immediate")
