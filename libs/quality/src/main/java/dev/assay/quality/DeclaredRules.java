package dev.assay.quality;

import dev.assay.contracts.model.Argument;
import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.Dataset;
import dev.assay.contracts.model.QualityRule;
import dev.assay.contracts.model.QualityRule.Kind;
import dev.assay.contracts.model.QualityRule.Operator;
import dev.assay.contracts.model.QualityRule.Threshold;
import dev.assay.contracts.model.Wording;
import dev.assay.core.Sha256;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Gathers a dataset's table rules from wherever its contract declares them, and gives each a name of its own. */
final class DeclaredRules {
    static final String PROPERTIES = "properties";
    static final Threshold NONE = new Threshold(Operator.EQUAL, List.of(BigDecimal.ZERO), false);
    private static final int HASH_DIGITS = 4;

    private final List<TableRule> rules = new ArrayList<>();
    private final Set<String> names = new HashSet<>();

    private DeclaredRules() {}

    /** @param keyIsKeptUnique whether writing the table already sees to that */
    static List<TableRule> of(Dataset dataset, boolean keyIsKeptUnique) {
        DeclaredRules declared = new DeclaredRules();
        if (!keyIsKeptUnique && !dataset.key().isEmpty()) {
            declared.add("key", noDuplicates(List.of(new Argument(PROPERTIES, dataset.key(), true, false))), List.of());
        }
        for (Column column : dataset.columns()) {
            declared.addColumn(List.of(column), dataset.key().equals(List.of(column.name())));
        }
        dataset.rules().forEach(rule -> declared.add(nameOf(rule, List.of()), rule, List.of()));
        return List.copyOf(declared.rules);
    }

    /** Safe in a shell without quotes. */
    static String typable(String name) {
        return name.replaceAll("[^\\p{L}\\p{N}_.]+", "-").replaceAll("^-|-$", "");
    }

    private void addColumn(List<Column> path, boolean isKey) {
        Column column = path.get(path.size() - 1);
        if (column.unique() && !isKey) {
            add(prefix(path) + "unique", noDuplicates(List.of()), path);
        }
        column.rules().forEach(rule -> add(nameOf(rule, path), rule, path));
        for (Column part : column.parts()) {
            addColumn(Stream.concat(path.stream(), Stream.of(part)).toList(), false);
        }
    }

    private void add(String wanted, QualityRule rule, List<Column> path) {
        Threshold threshold = rule.threshold();
        if (threshold != null) {
            String name = typable(wanted);
            for (int number = 2; !names.add(name); number++) {
                name = typable(wanted) + "-" + number;
            }
            rules.add(new TableRule(name, rule, threshold, path));
        }
    }

    /** An unnamed query goes by its text and not by its place, so that a new rule above it leaves its name alone. */
    private static String nameOf(QualityRule rule, List<Column> path) {
        String title = rule.wording().title();
        if (title != null && !typable(title).isEmpty()) {
            return title;
        }
        String hash = "-" + Sha256.of(String.valueOf(rule.body())).substring(0, HASH_DIGITS);
        return prefix(path) + rule.kind().key() + (rule.kind() == Kind.SQL ? hash : "");
    }

    private static String prefix(List<Column> path) {
        return path.stream().map(column -> column.name() + ".").collect(Collectors.joining());
    }

    private static QualityRule noDuplicates(List<Argument> arguments) {
        return new QualityRule(
                Kind.DUPLICATE_VALUES, arguments, NONE, null, null, QualityRule.Severity.ERROR, Wording.NONE);
    }
}
