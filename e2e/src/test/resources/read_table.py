"""Prints the rows of the Iceberg table whose metadata file is given, as a JSON array."""

import json
import os
import sys

from pyiceberg.table import StaticTable

properties = json.loads(os.environ.get("FILE_IO_PROPERTIES", "{}"))
rows = StaticTable.from_metadata(sys.argv[1], properties).scan().to_arrow().to_pylist()
json.dump(rows, sys.stdout, default=str)
