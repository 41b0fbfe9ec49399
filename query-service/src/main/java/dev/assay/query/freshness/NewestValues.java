package dev.assay.query.freshness;

import dev.assay.core.Cancellation;
import dev.assay.core.TableName;
import dev.assay.engine.EngineSettings;
import dev.assay.engine.duckdb.UserSql;
import dev.assay.tables.TableVersion;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Finds the newest value of a date or timestamp column, once for each snapshot. */
public final class NewestValues {
    private static final int REMEMBERED = 10_000;

    private final EngineSettings settings;
    private final Map<Key, Optional<Instant>> known = new ConcurrentHashMap<>();

    private record Key(TableName table, Optional<Long> snapshotId, String column) {}

    public NewestValues(EngineSettings settings) {
        this.settings = settings;
    }

    /** A date stands for its first moment, and what has no zone is in UTC. Empty if the column has no value. */
    Optional<Instant> of(TableVersion table, String column) {
        if (table.schema().caseInsensitiveFindField(column) == null) {
            return Optional.empty();
        }
        if (known.size() > REMEMBERED) {
            known.clear();
        }
        return known.computeIfAbsent(new Key(table.name(), table.snapshotId(), column), key -> scan(table, column));
    }

    private Optional<Instant> scan(TableVersion table, String column) {
        String sql = "SELECT epoch_us(TRY_CAST(max(\"%s\") AS TIMESTAMPTZ)) FROM %s"
                .formatted(column.replace("\"", "\"\""), table.name());
        List<Instant> found = new ArrayList<>();
        try (UserSql select = UserSql.bind(settings, new Cancellation(), sql, Map.of(table.name(), table.files()))) {
            select.forEachRow(cells -> Optional.ofNullable(cells.get(0))
                    .ifPresent(micros -> found.add(Instant.EPOCH.plus(Long.parseLong(micros), ChronoUnit.MICROS))));
        }
        return found.stream().findFirst();
    }
}
