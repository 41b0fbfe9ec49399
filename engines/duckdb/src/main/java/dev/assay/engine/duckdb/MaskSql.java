package dev.assay.engine.duckdb;

import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.ColumnType;
import dev.assay.contracts.model.Dataset;
import dev.assay.contracts.model.Privacy;
import dev.assay.sealing.Keyring;

/** The masks. Users store and join their results, so the definitions in docs/guides/privacy.md never change. */
final class MaskSql {
    private MaskSql() {}

    static void prepare(Session session, Dataset dataset, Keyring keys) {
        if (dataset.columns().stream()
                .flatMap(Column::withParts)
                .anyMatch(column -> column.privacy().mask() == Privacy.Mask.HASH)) {
            session.run("SET VARIABLE mask_secret = " + Sql.text(keys.maskSecret()));
        }
    }

    static String of(Column column, String value) {
        String text = "CAST(" + value + " AS VARCHAR)";
        return switch (column.privacy().mask()) {
            case NONE ->
                column.withParts().allMatch(part -> part.privacy().mask() == Privacy.Mask.NONE)
                        ? value
                        : ofParts(column, value);
            // Cut short, so that it cannot be extended to the hash of a longer value.
            case HASH -> "left(sha256(getvariable('mask_secret') || %s), 32)".formatted(text);
            case REDACT -> "CASE WHEN %s IS NOT NULL THEN '***' END".formatted(value);
            case PARTIAL -> """
                    CASE WHEN regexp_full_match(%1$s, '[^@]{2,}@[^@]+') THEN left(%1$s, 1) || '***@' || split_part(%1$s, '@', 2)
                         ELSE '***' || right(%1$s, least(4, length(%1$s) // 3)) END""".formatted(text);
        };
    }

    private static String ofParts(Column column, String value) {
        // The number of parts differs at each depth, so no lambda hides another's parameter.
        String item = "item" + column.withParts().count();
        if (column.type() instanceof ColumnType.ListOf list) {
            return "list_transform(%s, lambda %s: %s)".formatted(value, item, of(list.item(), item));
        }
        if (column.type() instanceof ColumnType.MapOf map) {
            return "map_from_entries(list_transform(map_entries(%s), lambda %s: {key: %s, value: %s}))"
                    .formatted(value, item, of(map.key(), item + ".key"), of(map.value(), item + ".value"));
        }
        return "CASE WHEN %s IS NOT NULL THEN struct_pack(%s) END"
                .formatted(
                        value,
                        Sql.join(
                                column.parts(),
                                field -> Sql.name(field.name()) + " := "
                                        + of(field, "(" + value + ")." + Sql.name(field.name()))));
    }
}
