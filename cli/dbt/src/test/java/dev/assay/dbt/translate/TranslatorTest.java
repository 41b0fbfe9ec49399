package dev.assay.dbt.translate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.core.TableName;
import dev.assay.dbt.translate.Relation.Altered;
import dev.assay.dbt.translate.Relation.Need;
import dev.assay.engine.EngineSettings;
import dev.assay.engine.duckdb.ForeignTables;
import java.nio.file.Path;
import java.util.List;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TranslatorTest {
    private static final Relation RAW = new Relation(
            TableName.parse("silver.raw"),
            new Schema(
                    NestedField.optional(1, "n", Types.LongType.get()),
                    NestedField.optional(2, "big", Types.LongType.get()),
                    NestedField.optional(3, "day", Types.DateType.get()),
                    NestedField.optional(4, "price", Types.DecimalType.of(9, 2)),
                    NestedField.optional(7, "wide", Types.DecimalType.of(38, 0)),
                    NestedField.optional(5, "_batch_id", Types.LongType.get()),
                    NestedField.optional(6, "_row", Types.LongType.get())),
            List.of("_batch_id", "_row"),
            List.of(new Altered("n", "n", "INTEGER", Need.IF_REFUSED)));
    private static final Relation SUMS = new Relation(
            TableName.parse("gold.sums"),
            new Schema(NestedField.optional(1, "total", Types.DecimalType.of(38, 0))),
            List.of(),
            List.of(new Altered("total", "total", "BIGINT", Need.ALWAYS)));

    static EngineSettings settings;
    static ForeignTables duckDb;

    @BeforeAll
    static void open(@TempDir Path scratch) {
        settings = new EngineSettings(scratch, "1GB");
        duckDb = new ForeignTables(settings);
    }

    @AfterAll
    static void close() {
        duckDb.close();
    }

    private static Translator.Translated translate(Adapter adapter, String sql) {
        return new Translator(adapter, settings, duckDb)
                .resolve(
                        CompiledSql.withoutEphemerals(sql),
                        table -> table.name().endsWith("sums") ? SUMS : RAW)
                .tried();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            select n from "db"."main"."t";                 | select n from silver.raw
            select 'é db.main.t', n from db.main.t -- db.t | select 'é db.main.t', n from silver.raw -- db.t
            select t.n from db.main.t                      | select t.n from silver.raw as t
            select "db"."main"."t".n from db.main.t        | select "t".n from silver.raw as t
            select distinct * from db.main.t               | select distinct * exclude (_batch_id, _row) from silver.raw
            select a.*, count(*) over () from t a, t b     | select a.* exclude (_batch_id, _row), count(*) over () from silver.raw a, silver.raw b
            select * exclude (n) from t                    | select * exclude (n) from (select * exclude (_batch_id, _row) from silver.raw) as t
            from t a                                       | from (select * exclude (_batch_id, _row) from silver.raw) a
            select to_json(a) from t a                     | select to_json(a) from (select * exclude (_batch_id, _row) from silver.raw) a
            with t as (select 1) select * from t           | with t as (select 1) select * from t
            select day + n from t a                        | select day + n from (select * exclude (_batch_id, _row) replace (cast(n as INTEGER) as n) from silver.raw) a
            select total // 2 from sums s                  | select total // 2 from (select * replace (cast(total as BIGINT) as total) from gold.sums) s
            with __dbt__cte__a as (select ')'), __dbt__cte__sums as (select 1) select 1 from __dbt__cte__sums | select 1 from gold.sums
            with recursive __dbt__cte__sums as (select 1), b as (select 1 from __dbt__cte__sums) from b | with recursive  b as (select 1 from gold.sums) from b
            """)
    void aReaderSeesTheColumnsThatItSawInDbt(String compiled, String expected) {
        assertThat(translate(Adapter.DUCKDB, compiled).sql()).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            POSTGRES  | n / 2 / big                      | n // 2 // big                                | integers
            POSTGRES  | sum(n) / count(*)                | sum(n) // count(*)                           | integers
            POSTGRES  | sum(big) / count(*)              | sum(big) / count(*)                          |
            REDSHIFT  | sum(big) / count(*)              | sum(big) // count(*)                         | integers
            REDSHIFT  | sum(wide) / count(*)             | sum(wide) / count(*)                         | decimals
            POSTGRES  | n / 2.0e0                        | n / 2.0e0                                    |
            POSTGRES  | price / 3                        | price / 3                                    | decimals
            SNOWFLAKE | n / 2                            | n / 2                                        |
            DUCKDB    | n / 2, n::float                  | n / 2, n::float                              |
            POSTGRES  | n::numeric                       | n::DECIMAL(38,9)                             | three decimals
            SNOWFLAKE | cast(price as numeric)           | cast(price as DECIMAL(38,0))                 | three decimals
            POSTGRES  | n::numeric(9, 4)                 | n::numeric(9, 4)                             |
            POSTGRES  | cast(n as float)                 | cast(n as double)                            | four bytes
            POSTGRES  | rank() over (order by n desc)    | rank() over (order by n desc nulls first)    | DESC
            POSTGRES  | max(n order by n desc nulls last)| max(n order by n desc nulls last)            |
            BIGQUERY  | rank() over (order by `n`)       | rank() over (order by "n")                   | ascending
            SNOWFLAKE | concat(n, day)                   | concat(n, day)                               | concat skips NULLs
            POSTGRES  | concat(n, day)                   | concat(n, day)                               |
            """)
    void whatDuckDbMeansOtherwiseIsMendedOrNamed(Adapter adapter, String written, String expected, String finding) {
        Translator.Translated sql = translate(adapter, "select " + written + " from t");

        assertThat(sql.sql()).isEqualTo("select " + expected + " from silver.raw");
        if (finding == null) {
            assertThat(sql.dialect()).isEmpty();
        } else {
            assertThat(sql.dialect()).singleElement().asString().contains(finding);
        }
    }

    @Test
    void aNoBreakSpaceMovesNoEdit() {
        assertThat(translate(Adapter.DUCKDB, "select\u00A0n\u00A0from db.main.t")
                        .sql())
                .isEqualTo("select n from silver.raw");
    }

    @Test
    void aStoredSumIsDividedAsTheIntegerThatItWas() {
        assertThat(translate(Adapter.POSTGRES, "select total / 2 as half from sums")
                        .columns())
                .singleElement()
                .extracting(column -> column.type())
                .isEqualTo("BIGINT");
    }

    @Test
    void aStoredSumRoundsNoDecimalBesideIt() {
        assertThat(translate(Adapter.DUCKDB, "select coalesce(total, 0.25) from sums")
                        .columns()
                        .get(0)
                        .type())
                .endsWith(",2)");
    }

    @Test
    void whatDuckDbRefusesIsNamedWithItsLine() {
        assertThatThrownBy(() -> translate(Adapter.SNOWFLAKE, "select n,\n  iff(n > 1, 1, 0) from t"))
                .isInstanceOf(Unconvertible.class)
                .hasMessageContainingAll("line 2", "iff does not exist");
        assertThatThrownBy(() -> translate(Adapter.SQLSERVER, "select top 1 n from t"))
                .hasMessageContaining("DuckDB cannot parse it");
        assertThatThrownBy(() -> translate(Adapter.DUCKDB, "select getenv('HOME')"))
                .hasMessageContaining("not allowed");
    }
}
