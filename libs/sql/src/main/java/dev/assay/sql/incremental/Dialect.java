package dev.assay.sql.incremental;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.api.query.TableColumn;
import java.util.List;
import java.util.Optional;

/** What the engine is asked about SQL over a model's inputs. */
public interface Dialect {
    /** The parse tree of a SELECT, with its empty fields. */
    JsonNode tree(String sql);

    String sql(JsonNode query);

    /** Empty if the SELECT would not run. */
    Optional<List<TableColumn>> columns(String sql);
}
