package dev.assay.dbt.convert;

import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.ColumnInput;
import dev.assay.contracts.model.ColumnType;
import dev.assay.contracts.model.Constraints;
import dev.assay.contracts.model.Contract;
import dev.assay.contracts.model.Dataset;
import dev.assay.contracts.model.ForeignKey;
import dev.assay.contracts.model.LoadSettings;
import dev.assay.contracts.model.Owner;
import dev.assay.contracts.model.Privacy;
import dev.assay.contracts.model.QualityRule;
import dev.assay.contracts.model.ReadSettings;
import dev.assay.contracts.model.ServiceLevel;
import dev.assay.contracts.model.TableSettings;
import dev.assay.contracts.model.Version;
import dev.assay.contracts.model.Wording;
import dev.assay.dbt.manifest.DbtNode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The contract of one table, while dbt's tests and descriptions are being gathered into it. */
final class Draft {
    static final Version VERSION = new Version(1, 0, 0);

    final String name;
    final Map<String, Field> fields = new LinkedHashMap<>();
    final List<String> key = new ArrayList<>();
    final List<ForeignKey> foreignKeys = new ArrayList<>();
    final List<QualityRule> rules = new ArrayList<>();
    final List<ServiceLevel> promises = new ArrayList<>();
    ReadSettings read = ReadSettings.DEFAULTS;
    boolean view;
    boolean history;

    @Nullable
    String schedule;

    boolean served = true;
    /** Under dbt's enforced contract; any other is a draft, which changes with no new version. */
    boolean binding;

    private final boolean ofDataset;
    private final List<String> tags = new ArrayList<>();
    private String description = "";

    static final class Field {
        /** Null for a model's column that has the type of its SQL. */
        @Nullable
        ColumnType type;

        boolean required;
        boolean unique;
        List<String> allowed = List.of();
        private String description = "";

        Field(@Nullable ColumnType type) {
            this.type = type;
        }
    }

    Draft(String name, boolean ofDataset) {
        this.name = name;
        this.ofDataset = ofDataset;
    }

    /** What it has been told before stands. */
    void describe(DbtNode node) {
        description = Stream.of(description, node.description(), node.sourceDescription())
                .map(String::strip)
                .filter(text -> !text.isEmpty())
                .findFirst()
                .orElse("");
        tags.addAll(node.tags());
        fields.forEach((column, field) -> node.documented(column)
                .filter(any -> field.description.isEmpty())
                .ifPresent(documented ->
                        field.description = documented.description().strip()));
    }

    Optional<Field> field(String column) {
        return Optional.ofNullable(fields.get(column));
    }

    /** Whether a model would do as well with no contract. */
    boolean saysNothing() {
        return description.isEmpty()
                && tags.isEmpty()
                && !view
                && !history
                && schedule == null
                && !binding
                && foreignKeys.isEmpty()
                && rules.isEmpty()
                && promises.isEmpty()
                && fields.values().stream()
                        .noneMatch(field ->
                                field.type != null || field.required || field.unique || !field.description.isEmpty());
    }

    Dataset dataset() {
        LoadSettings usual = ofDataset && !key.isEmpty()
                ? LoadSettings.defaults(LoadSettings.Mode.SNAPSHOT)
                : LoadSettings.defaults(key);
        TableSettings table = TableSettings.DEFAULTS;
        return new Dataset(
                Names.inContract(name),
                fields.entrySet().stream()
                        .map(entry -> column(entry.getKey(), entry.getValue()).inKey(key))
                        .toList(),
                List.copyOf(key),
                // dbt's tables have every row, so none may stay behind in the quarantine.
                ofDataset ? usual.losingNoRow() : usual,
                read,
                new TableSettings(
                        history,
                        List.of(),
                        table.onErase(),
                        view ? TableSettings.Materialized.VIEW : table.materialized(),
                        served,
                        false,
                        null,
                        schedule,
                        null,
                        null),
                List.copyOf(foreignKeys),
                List.copyOf(rules),
                wording(description, tags.stream().distinct().toList()));
    }

    /** @param project goes into its id, which no other project on a stack may have */
    Contract contract(String project) {
        return new Contract(
                project + "." + name,
                VERSION,
                Contract.DEFAULT_DOMAIN,
                List.of(dataset()),
                binding ? Contract.Status.ACTIVE : Contract.Status.DRAFT,
                new Owner(null, List.of(), List.of()),
                Contract.DEFAULT_NOTICE,
                false,
                List.copyOf(promises),
                Wording.NONE,
                new Contract.Terms(null, null));
    }

    private static Column column(String name, Field field) {
        return new Column(
                name,
                field.type == null ? ColumnType.Scalar.TEXT : field.type,
                field.required,
                new Constraints(field.allowed, null, null, null, null, null, null, null, false, List.of()),
                ColumnInput.AS_IT_COMES,
                field.unique,
                Privacy.NONE,
                List.of(),
                wording(field.description, List.of()),
                field.type == null,
                null);
    }

    private static Wording wording(String description, List<String> tags) {
        return new Wording(null, description.isEmpty() ? null : description, null, tags, false);
    }
}
