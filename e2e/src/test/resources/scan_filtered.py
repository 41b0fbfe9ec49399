"""Scans the Iceberg table of a metadata file under each filter of a file. Prints the rows, and how many files it planned."""

import json
import os
import sys
from pathlib import Path

from pyiceberg.table import StaticTable

properties = json.loads(os.environ.get("FILE_IO_PROPERTIES", "{}"))
table = StaticTable.from_metadata(sys.argv[1], properties)
columns = tuple(sys.argv[2].split(", "))
filters = Path(sys.argv[3]).read_text(encoding="utf-8").splitlines()
scans = [table.scan(row_filter=row_filter, selected_fields=columns) for row_filter in filters]
found = [{"files": len(list(scan.plan_files())), "rows": scan.to_arrow().to_pylist()} for scan in scans]
json.dump(found, sys.stdout, default=str)
