package dev.assay.dbt.convert;

import dev.assay.dbt.manifest.Config;
import dev.assay.dbt.translate.Unconvertible;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A snapshot's table, as a SELECT over the versions that dbt had kept and the history of its rows since. That history has
 * every change, and the snapshot's strategy says which of them open a version.
 *
 * @param columns of the snapshot's own SELECT, as SQL has them
 * @param dropped those that only the older versions have
 * @param clock the type of its times
 */
record SnapshotSql(Config config, List<String> columns, List<String> dropped, String clock) {
    static final String PAST = "assay_past";
    static final String HISTORY = "assay_history";

    static final List<String> META =
            List.of("dbt_scd_id", "dbt_updated_at", "dbt_valid_from", "dbt_valid_to", Names.EXPORTED_AT);

    private static final String SELECT = """
            -- The versions that dbt's snapshot had kept, and then those that Assay has seen.
            with {before}seen as (
                select *, cast({time} as {clock}) as _since
                from {since}
            ),

            versions as (
                select {columns},
                    md5({hashed}) as _scd_id,
                    _since as _updated_at,
                    _since,
                    _valid_from as _seen_at,
                    {gone} as _ended
                from seen{past}
            ),

            marked as (
                select *,
                    row_number() over by_key = 1 or lag(_ended) over by_key is not null
                        or {changed} as _opens
                from versions
                window by_key as (partition by {key} order by _seen_at nulls first, _since, _ended nulls last)
            ),

            numbered as (
                select *,
                    count(*) filter (_opens or _seen_at is null)
                        over (partition by {key} order by _seen_at nulls first, _since, _ended nulls last rows unbounded preceding) as _version
                from marked
            ),

            opened as (
                select * replace (max(_ended) over (partition by {key}, _version) as _ended)
                from numbered
                qualify row_number() over (partition by {key}, _version order by _seen_at nulls first) = 1
            )

            select {all},
                _scd_id as {dbt_scd_id},
                _updated_at as {dbt_updated_at},
                _since as {dbt_valid_from},
                coalesce(_ended, lead(_since) over (partition by {key} order by _version){current}) as {dbt_valid_to}
            from opened
            """;
    private static final String SINCE_THE_PAST = """
            past as (
                select * from {table}
            ),

            -- What Assay saw before the past was exported is in that already.
            since_then as (
                select * replace (greatest(_valid_from, (select max(dbt_exported_at) from past)) as _valid_from)
                from {history}
                where coalesce(_valid_to > (select max(dbt_exported_at) from past), true)
            ),

            """;
    private static final String WITH_PAST = """

                union all by name
                select * exclude ({dbt_scd_id}, {dbt_updated_at}, {dbt_valid_from}, {dbt_valid_to}, dbt_exported_at),
                    {dbt_scd_id} as _scd_id,
                    {dbt_updated_at} as _updated_at,
                    {dbt_valid_from} as _since,
                    {ended} as _ended
                from past\
            """;
    private static final String GONE =
            "case when lead(_valid_from) over (partition by {key} order by _valid_from) is distinct from _valid_to\n"
                    + "            then cast(_valid_to as {clock}) end";
    /** A key that went between dbt's last run and Assay's first. */
    private static final String MISSED = """
            coalesce(%s, case when [{key as text}] not in (
                        select [{key as text}] from seen where _valid_from = (select min(_valid_from) from seen)
                    ) then (select cast(min(_valid_from) as {clock}) from seen) end)""";

    static void requireKnown(Config config) {
        if (!config.strategy().matches("timestamp|check")) {
            throw new Unconvertible("Its strategy " + config.strategy() + " is a macro, and Assay runs no Jinja.");
        }
        if (config.hardDeletes().equals("new_record")) {
            throw new Unconvertible(
                    "With hard_deletes: new_record a delete is a row. In Assay's history it only ends a version.");
        }
    }

    String text(boolean withPast) {
        boolean invalidates = config.invalidatesDeletes();
        String current = config.dbtValidToCurrent();
        String ended = current.isEmpty() ? "{dbt_valid_to}" : "nullif({dbt_valid_to}, cast({marker} as {clock}))";
        String sql = SELECT.replace("{past}", withPast ? WITH_PAST : "")
                .replace("{before}", withPast ? SINCE_THE_PAST : "")
                .replace("{since}", withPast ? "since_then" : "{history}")
                .replace("{gone}", invalidates ? GONE : "cast(null as {clock})")
                .replace("{ended}", invalidates ? MISSED.formatted(ended) : ended)
                .replace("{current}", current.isEmpty() ? "" : ", cast({marker} as {clock})");
        // In one pass, so that nothing of the user's is taken for a gap.
        return Pattern.compile("\\{([a-z_ ]+)}")
                .matcher(sql)
                .replaceAll(gap -> Matcher.quoteReplacement(filled(gap.group(1))));
    }

    private String filled(String gap) {
        return switch (gap) {
            case "history" -> HISTORY;
            case "table" -> PAST;
            case "clock" -> clock.toLowerCase(Locale.ROOT);
            case "marker" -> config.dbtValidToCurrent();
            case "time" -> config.updatedAt().isEmpty() ? "_valid_from" : config.updatedAt();
            case "columns" -> String.join(", ", columns);
            case "all" -> Stream.concat(columns.stream(), dropped.stream()).collect(Collectors.joining(", "));
            case "key" -> String.join(", ", config.uniqueKey());
            case "key as text" -> texts(config.uniqueKey().stream(), ", ");
            case "hashed" -> texts(Stream.concat(config.uniqueKey().stream(), Stream.of("_since")), " || '|' || ");
            case "changed" -> changed();
            default -> config.metaColumn(gap);
        };
    }

    private String changed() {
        if (config.strategy().equals("timestamp")) {
            return "_since > max(_since) over (by_key rows between unbounded preceding and 1 preceding)";
        }
        return (config.checkCols().equals(List.of("all")) ? columns : config.checkCols())
                .stream()
                        .map("(%1$s) is distinct from lag(%1$s) over by_key"::formatted)
                        .collect(Collectors.joining("\n            or "));
    }

    private static String texts(Stream<String> values, String between) {
        return values.map("coalesce(cast(%s as varchar), '')"::formatted).collect(Collectors.joining(between));
    }
}
