package dev.assay.dbt.translate;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The warehouse that SQL was compiled for, as far as it differs from DuckDB without DuckDB refusing it. */
public enum Adapter {
    DUCKDB("DECIMAL(18,3)"),
    /** Its numeric has any number of digits, so this is a choice. */
    POSTGRES("DECIMAL(38,9)"),
    REDSHIFT("DECIMAL(18,0)"),
    SNOWFLAKE("DECIMAL(38,0)"),
    BIGQUERY("DECIMAL(38,9)"),
    SPARK("DECIMAL(10,0)"),
    TRINO("DECIMAL(38,0)"),
    SQLSERVER("DECIMAL(18,0)"),
    OTHER("DECIMAL(38,9)");

    private static final Pattern SIZES = Pattern.compile("\\(\\s*([0-9]{1,3})\\s*(?:,\\s*([0-9]{1,3})\\s*)?\\)");
    private static final int MOST_DIGITS = 38;

    private final String bareDecimal;

    Adapter(String bareDecimal) {
        this.bareDecimal = bareDecimal;
    }

    public static Adapter named(String type) {
        return switch (type) {
            case "duckdb" -> DUCKDB;
            case "postgres", "alloydb" -> POSTGRES;
            case "redshift" -> REDSHIFT;
            case "snowflake" -> SNOWFLAKE;
            case "bigquery" -> BIGQUERY;
            case "spark", "databricks", "glue" -> SPARK;
            case "trino", "athena" -> TRINO;
            case "sqlserver", "fabric", "synapse" -> SQLSERVER;
            default -> OTHER;
        };
    }

    /** What {@code numeric} without digits means there. */
    String bareDecimal() {
        return bareDecimal;
    }

    /** Whether 7 / 2 is 3. */
    boolean dividesWhole() {
        return this == POSTGRES || this == REDSHIFT || this == TRINO || this == SQLSERVER;
    }

    /** Whether {@code float} has eight bytes. DuckDB's has four. */
    boolean floatIsDouble() {
        return this != DUCKDB && this != SPARK;
    }

    boolean nullIsGreatest() {
        return this == POSTGRES || this == REDSHIFT || this == SNOWFLAKE;
    }

    boolean nullIsLeast() {
        return this == BIGQUERY || this == SPARK || this == SQLSERVER;
    }

    /** Snowflake keeps unquoted names in capitals, which nobody wrote. */
    public String columnName(String stored) {
        return this == SNOWFLAKE && stored.equals(stored.toUpperCase(Locale.ROOT))
                ? stored.toLowerCase(Locale.ROOT)
                : stored;
    }

    /** Whether it is a number of the warehouse's that says nothing of its digits. */
    public static boolean isBareDecimal(String type) {
        return type.strip().matches("(?i)(big)?(numeric|decimal)|number");
    }

    /** A type of the warehouse's, in DuckDB's spelling. One that DuckDB has no twin for is text. */
    public String typeOf(String written) {
        String name = SIZES.matcher(written).replaceAll("").strip().toLowerCase(Locale.ROOT);
        if (this == DUCKDB && (written.endsWith("]") || name.matches("(?s)(struct|map|enum)\\(.*|u.*int.*"))) {
            return written;
        }
        if (isBareDecimal(name)) {
            return decimal(written);
        }
        if (name.matches("(?s)jsonb?|variant|super|object|(array|struct|record|map|row)\\b.*|.*\\[]")) {
            return "JSON";
        }
        return switch (name) {
            case "tinyint", "smallint", "int2", "int4", "int", "integer" ->
                this == SNOWFLAKE || this == BIGQUERY ? "BIGINT" : "INTEGER";
            case "bigint", "int8", "int64", "long" -> "BIGINT";
            case "hugeint" -> "HUGEINT";
            case "float" -> floatIsDouble() ? "DOUBLE" : "FLOAT";
            case "real", "float4" -> "FLOAT";
            case "double", "double precision", "float8", "float64" -> "DOUBLE";
            case "boolean", "bool", "bit" -> "BOOLEAN";
            case "date" -> "DATE";
            case "time", "time without time zone" -> "TIME";
            case "timestamp" -> this == BIGQUERY || this == SPARK ? "TIMESTAMPTZ" : "TIMESTAMP";
            case "timestamp without time zone", "timestamp_ntz", "timestamp_s", "timestamp_ms", "timestamp_ns" ->
                "TIMESTAMP";
            case "datetime", "datetime2" -> "TIMESTAMP";
            case "timestamp with time zone", "timestamptz", "timestamp_tz", "timestamp_ltz", "datetimeoffset" ->
                "TIMESTAMPTZ";
            case "interval" -> "INTERVAL";
            case "uuid" -> "UUID";
            default -> "VARCHAR";
        };
    }

    private String decimal(String written) {
        Matcher sizes = SIZES.matcher(written);
        if (!sizes.find()) {
            // Snowflake's catalog says NUMBER for any scale.
            return this == DUCKDB ? bareDecimal : POSTGRES.bareDecimal;
        }
        int precision = Math.min(Integer.parseInt(sizes.group(1)), MOST_DIGITS);
        int scale = sizes.group(2) == null ? 0 : Integer.parseInt(sizes.group(2));
        return "DECIMAL(" + precision + "," + Math.min(scale, precision) + ")";
    }
}
