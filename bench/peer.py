"""A Spark that runs each line of standard input as a statement, and answers with the cells of its first row."""
import sys

from pyspark.sql import SparkSession

jar, folder = sys.argv[1:]
spark = SparkSession.builder.config(map={
    "spark.master": "local[*]",
    "spark.driver.host": "127.0.0.1",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.driver.memory": "8g",
    "spark.driver.extraClassPath": jar,
    "spark.local.dir": folder,
    "spark.ui.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
    "spark.sql.extensions": "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions",
    "spark.sql.catalog.lake": "org.apache.iceberg.spark.SparkCatalog",
    "spark.sql.catalog.lake.type": "hadoop",
    "spark.sql.catalog.lake.warehouse": folder,
}).getOrCreate()
spark.conf.set("spark.sql.shuffle.partitions", 4 * spark.sparkContext.defaultParallelism)

for statement in sys.stdin:
    rows = spark.sql(statement).collect()
    print(*(rows[0] if rows else ()), flush=True)
spark.stop()
