package dev.assay.engine.duckdb.parquet;

import java.util.List;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Statistics;

/** One column of one row group: a page of data, after the page of its dictionary if it has one. */
record Chunk(List<Page> pages, Statistics statistics) {
    @SuppressWarnings("ArrayRecordComponent")
    record Page(PageHeader header, byte[] compressed) {}
}
