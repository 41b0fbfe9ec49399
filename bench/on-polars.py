"""The job's first load on Polars, into bare Parquet files: `python on-polars.py FOLDER FILE`.

It prints its seconds, without Python's start, and then a line with the answer.
"""
import sys
from datetime import datetime
from pathlib import Path
from time import perf_counter

import polars as pl
from polars import col

folder, source = map(Path, sys.argv[1:])
folder.mkdir(parents=True, exist_ok=True)
began = perf_counter()

arrived = pl.scan_csv(source, infer_schema=False)
arrived.with_columns(ingested_at=datetime.now()).sink_parquet(folder / "bronze.parquet")


def broken(rule: pl.Expr) -> pl.Expr:
    return rule.fill_null(False).not_()


fault = (
    pl.when(broken(col.order_id.str.contains(r"^ORD-[0-9]{10}$"))).then(pl.lit("order_id"))
    .when(col.customer_id.is_null() | col.category.is_null()).then(pl.lit("missing value"))
    .when(broken(col.status.is_in(["created", "paid", "cancelled", "refunded"]))).then(pl.lit("status"))
    .when(broken(col.amount >= 0)).then(pl.lit("amount"))
    .when(broken(col.currency.is_in(["EUR", "USD", "GBP"]))).then(pl.lit("currency"))
    .when(col.order_date.is_null() | col.updated_at.is_null()).then(pl.lit("time"))
)
judged = (
    pl.scan_parquet(folder / "bronze.parquet")
    .select(pl.exclude("ingested_at"))
    .with_columns(
        amount=col.amount.cast(pl.Decimal(10, 2), strict=False),
        order_date=col.order_date.str.strptime(pl.Date, "%F", strict=False),
        updated_at=col.updated_at.str.strptime(pl.Datetime, "%F %T", strict=False, cache=False),
    )
    .with_columns(fault=fault)
    .collect(engine="streaming")
)

quarantine = judged.select("order_id", "fault").drop_nulls("fault")
quarantine.write_parquet(folder / "quarantine.parquet")

silver = (
    judged.filter(col.fault.is_null())
    .drop("fault")
    .sort("updated_at", maintain_order=True)
    .filter(col.order_id.is_last_distinct())
)
silver.write_parquet(folder / "silver.parquet")

gold = (
    silver.lazy()
    .filter(status="paid")
    .group_by("order_date", "category", "currency")
    .agg(col.amount.cast(pl.Decimal(38, 2)).sum().alias("revenue"), pl.len().alias("orders_count"))
    .collect()
)
gold.write_parquet(folder / "gold.parquet")

print(f"{perf_counter() - began:.3f}")
print(len(silver), len(quarantine), len(gold), gold.get_column("revenue").sum())
