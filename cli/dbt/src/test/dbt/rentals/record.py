"""Builds this project with dbt on two days' data, and keeps what the tests need of that.

Run it from this folder, with dbt-core, dbt-duckdb and duckdb installed, after any change to the project.
"""
import json
import os
import shutil
import subprocess

import duckdb

FIRST_DAY = """
create schema fleet;
create table fleet.app_users (id integer, plan varchar, joined_on date, trial_days integer, rating float, updated_at timestamp);
insert into fleet.app_users values
  (1, 'day', '2026-01-05', 7, 4.1, '2026-01-05 09:00'), (2, 'month', '2026-01-20', 14, 4.7, '2026-01-20 09:00'),
  (3, 'year', '2026-02-11', 30, null, '2026-02-11 09:00'), (4, 'day', '2026-02-12', 7, 1.5, '2026-02-12 09:00');
create table fleet.rides (id bigint, rider_id integer, started_at timestamp, ended_at timestamp, km decimal(6, 2), status varchar);
insert into fleet.rides values
  (1, 1, '2026-02-27 08:00', '2026-02-27 08:10', 2.10, 'done'), (2, 1, '2026-03-01 08:00', '2026-03-01 08:12', 3.40, 'done'),
  (3, 2, '2026-03-01 17:00', '2026-03-01 18:35', 24.00, 'done'), (4, 3, '2026-03-02 07:30', '2026-03-02 07:41', null, 'lost');
"""
SECOND_DAY = """
update fleet.app_users set plan = 'year', rating = 3.9, updated_at = '2026-03-03 12:00' where id = 3;
update fleet.app_users set plan = 'month', updated_at = '2026-03-03 13:00' where id = 4;
insert into fleet.app_users values (5, 'day', '2026-03-03', 7, 2.5, '2026-03-03 14:00');
insert into fleet.rides values (5, 2, '2026-03-03 17:00', '2026-03-03 17:20', 5.25, 'done');
"""
THIRD_DAY = "delete from fleet.app_users where id = 5"


def dbt(*arguments):
    subprocess.run(["dbt", *arguments, "--no-version-check"], check=True, env={**os.environ, "DO_NOT_TRACK": "1"})


def quoted(value):
    return "null" if value is None else "'" + value.replace("'", "''") + "'"


for day in FIRST_DAY, SECOND_DAY, THIRD_DAY:
    with duckdb.connect("rentals.duckdb") as database:
        database.execute(day)
    dbt("build", "--exclude-resource-type", "unit_test")
dbt("docs", "generate")

with duckdb.connect("rentals.duckdb") as database, open("recorded/tables.sql", "w") as dump:
    print("create schema fleet;", file=dump)
    for schema, table in database.execute("select table_schema, table_name from information_schema.tables order by all").fetchall():
        name = schema + "." + table
        columns = ", ".join(f'"{column[0]}" {column[1]}' for column in database.execute("describe " + name).fetchall())
        print(f"create table {name} ({columns});", file=dump)
        for row in database.execute(f"select columns(*)::varchar from {name} order by all").fetchall():
            print(f"insert into {name} values ({', '.join(map(quoted, row))});", file=dump)

manifest, catalog = (json.load(open(f"target/{name}.json")) for name in ("manifest", "catalog"))
# dbt's own macros and docs are not ours to publish.
for part in "macros", "docs":
    manifest[part] = {key: each for key, each in manifest[part].items() if each["package_name"] in ("rentals", "checks")}
for folder in "target", "logs":
    shutil.rmtree(folder)
os.remove("rentals.duckdb")
for name, document in ("manifest", manifest), ("catalog", catalog):
    with open(f"recorded/{name}.json", "w") as file:
        print(json.dumps(document).replace(os.getcwd(), "."), file=file)
