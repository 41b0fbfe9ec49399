package dev.assay.dbt.manifest;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A model, seed, snapshot, test, source, macro or exposure. dbt gives each kind some of these fields. */
public record DbtNode(
        String uniqueId,
        String resourceType,
        String packageName,
        String name,
        String originalFilePath,
        String description,
        List<String> tags,
        Map<String, Documented> columns,
        @Nullable Config config,
        @Nullable DependsOn dependsOn,
        String database,
        String schema,
        String alias,
        String relationName,
        String language,
        String rawCode,
        String compiledCode,
        boolean compiled,
        List<Constraint> constraints,
        String macroSql,
        String attachedNode,
        String columnName,
        @Nullable GenericTest testMetadata,
        String sourceName,
        String identifier,
        String loadedAtField,
        @Nullable Freshness freshness,
        @Nullable Owner owner,
        String url,
        String sourceDescription,
        Map<String, JsonNode> meta,
        String group,
        String access,
        String deprecationDate,
        String version,
        String latestVersion) {
    public static final Comparator<DbtNode> BY_ID = Comparator.comparing(DbtNode::uniqueId);

    /** A column as a YAML file describes it. */
    public record Documented(
            String name,
            String description,
            String dataType,
            List<Constraint> constraints,
            List<String> tags,
            Map<String, JsonNode> meta) {}

    /** @param columns of one that is on the table */
    public record Constraint(String type, String expression, List<String> columns) {}

    public record DependsOn(List<String> nodes, List<String> macros) {}

    public record GenericTest(@Nullable Arguments kwargs) {}

    /** A package's test may give these names to anything, so they are left as JSON. */
    public record Arguments(
            @Nullable JsonNode values,
            @Nullable JsonNode field,
            @Nullable JsonNode model) {}

    public record Freshness(
            @Nullable Age warnAfter, @Nullable Age errorAfter, String filter) {}

    public record Age(@Nullable Integer count, String period) {}

    public record Owner(List<String> email) {}

    public Config settings() {
        return Objects.requireNonNullElse(config, Config.NONE);
    }

    public boolean is(String type) {
        return resourceType.equals(type);
    }

    public List<String> parents() {
        return dependsOn == null ? List.of() : dependsOn.nodes();
    }

    public List<String> calledMacros() {
        return dependsOn == null ? List.of() : dependsOn.macros();
    }

    /** Its table's name in the warehouse. */
    public String tableName() {
        return is("source") ? identifier : alias;
    }

    /** Whether it is a source of dbt-duckdb's that stands for files, as in {@code read_csv('orders.csv')}. */
    public boolean readsFiles() {
        return is("source") && relationName.matches("(?s)'.*|\\w*\\s*\\(.*");
    }

    /** The file that it reads, if that is one, and read with no option. */
    public Optional<String> plainFile() {
        return Optional.of(relationName)
                .filter(relation -> readsFiles() && relation.matches("(\\w+\\s*\\(\\s*)?'[^'*?=\\[]+'(\\s*\\))?"))
                .map(DbtNode::pathIn);
    }

    /** The first path or pattern in a relation that {@link #readsFiles}. */
    static String pathIn(String relation) {
        return relation.replaceFirst("(?s)[^']*'([^']*).*", "$1");
    }

    public Optional<Documented> documented(String column) {
        return columns.values().stream()
                .filter(each -> each.name().replace("\"", "").equalsIgnoreCase(column))
                .findFirst();
    }
}
