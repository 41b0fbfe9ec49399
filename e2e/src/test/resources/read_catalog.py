"""Attaches to the catalog at a URL with ASSAY_TOKEN, and a warehouse if one is given.

It prints its tables, one table's rows, and what a write is told."""

import json
import os
import sys

from pyiceberg.catalog.rest import RestCatalog

properties = json.loads(os.environ.get("FILE_IO_PROPERTIES", "{}"))
if len(sys.argv) > 3:
    properties["warehouse"] = sys.argv[3]
catalog = RestCatalog("assay", uri=sys.argv[1], token=os.environ["ASSAY_TOKEN"], **properties)
namespaces = catalog.list_namespaces()
table = catalog.load_table(sys.argv[2])
found = {
    "tables": [".".join(name) for namespace in namespaces for name in catalog.list_tables(namespace)],
    "views": [name for namespace in namespaces for name in catalog.list_views(namespace)],
    "exists": [catalog.table_exists(sys.argv[2]), catalog.table_exists(sys.argv[2] + "_nowhere")],
    "rows": table.scan().to_arrow().to_pylist(),
    "first_rows": table.scan(snapshot_id=table.history()[0].snapshot_id).count(),
}
try:
    catalog.drop_table(sys.argv[2])
except NotImplementedError as refusal:
    found["drop"] = str(refusal)
json.dump(found, sys.stdout, default=str)
