package dev.assay.quality;

import dev.assay.contracts.model.ForeignKey;
import dev.assay.contracts.model.QualityRule;
import dev.assay.contracts.model.Wording;
import dev.assay.core.TableName;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A model's foreign key, as the SQL rule that counts its orphans. */
public final class ForeignKeyRule {
    private ForeignKeyRule() {}

    /** A key with a NULL in any of its columns refers to nothing. */
    public static QualityRule of(ForeignKey key, TableName parent) {
        List<String> own = key.columns().stream()
                .map(name -> "assay_child." + QueryRule.quoted(name))
                .toList();
        String sql = """
                SELECT count(*) FROM {object} AS assay_child
                WHERE %s AND NOT EXISTS (SELECT 1 FROM %s.%s AS assay_parent WHERE %s)
                """.formatted(
                        own.stream().map(column -> column + " IS NOT NULL").collect(Collectors.joining(" AND ")),
                        parent.layer().label(),
                        QueryRule.quoted(parent.name()),
                        IntStream.range(0, own.size())
                                .mapToObj(i -> own.get(i) + " = assay_parent."
                                        + QueryRule.quoted(key.targetColumns().get(i)))
                                .collect(Collectors.joining(" AND ")));
        return new QualityRule(
                QualityRule.Kind.SQL,
                List.of(),
                DeclaredRules.NONE,
                sql,
                null,
                QualityRule.Severity.ERROR,
                new Wording(String.join("-", key.columns()) + ".foreignKey", null, null, List.of(), false));
    }
}
