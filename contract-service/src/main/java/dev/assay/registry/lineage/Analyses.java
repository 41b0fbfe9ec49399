package dev.assay.registry.lineage;

import dev.assay.core.AssayException;
import dev.assay.core.Fault;
import dev.assay.core.TableName;
import dev.assay.engine.EngineSettings;
import dev.assay.engine.duckdb.SqlLineage;
import dev.assay.engine.duckdb.SqlLineage.Result;
import dev.assay.sql.lineage.Lineage;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;

/** Remembers the lineage of SELECTs, since each one costs the start of a DuckDB. */
public final class Analyses {
    private static final int REMEMBERED = 2000;

    private final EngineSettings engine;
    private final Map<Question, Result> answers = new ConcurrentHashMap<>();

    private record Question(String sql, Map<TableName, Types.StructType> inputs) {}

    public Analyses(EngineSettings engine) {
        this.engine = engine;
    }

    EngineSettings engine() {
        return engine;
    }

    /** SQL that does not run on these inputs has no columns, and a doubt. */
    Result of(String sql, Map<TableName, Schema> inputs) {
        Map<TableName, Types.StructType> shapes = new HashMap<>();
        inputs.forEach((name, schema) -> shapes.put(name, schema.asStruct()));
        Question question = new Question(sql, shapes);
        Result answer = answers.get(question);
        if (answer == null) {
            answer = analyse(sql, inputs);
            if (answers.size() >= REMEMBERED) {
                answers.clear();
            }
            answers.put(question, answer);
        }
        return answer;
    }

    static Result unknown(Map<TableName, Schema> inputs, String doubt) {
        return new Result(new Schema(), Lineage.unknown(List.of(), SqlLineage.columnsOf(inputs), doubt));
    }

    private Result analyse(String sql, Map<TableName, Schema> inputs) {
        try {
            return SqlLineage.of(engine, sql, inputs);
        } catch (AssayException e) {
            if (e.code().fault() == Fault.TRANSIENT || e.code().fault() == Fault.INTERNAL) {
                throw e;
            }
            return unknown(inputs, "Its SQL does not run on its inputs as they are now: " + e.getMessage());
        }
    }
}
