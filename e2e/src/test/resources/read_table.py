"""Prints the rows of the Iceberg table whose metadata file is given, as a JSON array."""

import json
import sys

from pyiceberg.table import StaticTable

rows = StaticTable.from_metadata(sys.argv[1]).scan().to_arrow().to_pylist()
json.dump(rows, sys.stdout, default=str)
