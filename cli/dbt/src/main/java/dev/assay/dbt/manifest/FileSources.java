package dev.assay.dbt.manifest;

import dev.assay.sql.text.Edits;
import dev.assay.sql.text.Token;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Takes each file that a model of dbt-duckdb reads directly for a source that was never declared. */
final class FileSources {
    private static final String FILE = "(?is)'.*\\.(csv|tsv|parquet|json|jsonl|ndjson)(\\.gz)?'";

    private FileSources() {}

    static Manifest addedTo(Manifest manifest) {
        Map<String, DbtNode> sources = new HashMap<>(manifest.sources());
        for (DbtNode model : manifest.all("model", "snapshot")) {
            Edits sql = new Edits(model.compiledCode());
            List<Token> code = sql.code();
            for (int i = 1; i < code.size(); i++) {
                boolean call =
                        code.get(i).name().matches("read_(csv|parquet|json|ndjson)(_auto)?") && sql.has(i + 1, "(");
                int last = call ? Token.closing(code, i + 1) : i;
                boolean read = sql.has(i - 1, "join") || (sql.has(i - 1, "from") && !sql.has(i - 2, "distinct"));
                if (read && last < code.size() && (call || code.get(i).text().matches(FILE))) {
                    String relation = model.compiledCode()
                            .substring(code.get(i).start(), code.get(last).end());
                    if (sources.values().stream()
                            .noneMatch(known -> known.relationName().equals(relation))) {
                        DbtNode source = source(relation, model, sources.size());
                        sources.put(source.uniqueId(), source);
                    }
                }
            }
        }
        return manifest.with(sources);
    }

    private static DbtNode source(String relation, DbtNode reader, int number) {
        // The last folder or file that is no pattern, without its ending.
        String name = DbtNode.pathIn(relation)
                .replaceAll("(/[^/]*[*?][^/]*)+$", "")
                .replaceFirst("(?s).*/", "")
                .replaceFirst("(?s)\\..*", "");
        return DbtJson.READER.convertValue(
                Map.of(
                        "unique_id",
                        "source.files." + name + "." + number,
                        "resource_type",
                        "source",
                        "package_name",
                        reader.packageName(),
                        "original_file_path",
                        reader.originalFilePath(),
                        "source_name",
                        "files",
                        "name",
                        name,
                        "database",
                        "files",
                        "schema",
                        "file_" + number,
                        "identifier",
                        name.isEmpty() ? "file" : name,
                        "relation_name",
                        relation),
                DbtNode.class);
    }
}
