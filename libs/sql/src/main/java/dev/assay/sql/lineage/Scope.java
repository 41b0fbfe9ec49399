package dev.assay.sql.lineage;

import dev.assay.sql.tree.Identifiers;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What names mean within one SELECT, in the order in which DuckDB tries them. */
final class Scope {
    private static final Set<String> BARE_FUNCTIONS = Set.of(
            "current_catalog",
            "current_date",
            "current_role",
            "current_schema",
            "current_time",
            "current_timestamp",
            "current_user",
            "localtime",
            "localtimestamp",
            "session_user",
            "user");

    final From from;
    /** Of unnests in the select list, which multiply its rows. */
    final Set<Origin> unnested = new HashSet<>();

    private final @Nullable Scope outer;
    private final Map<String, Alias> aliases = new HashMap<>();
    private Map<String, Value> parameters = Map.of();
    private Set<String> aliasesFirst = Set.of();
    private int aggregatesSeen;
    private int outerNamesSeen;

    /** @param correlated whether it is made from a column of an outer query */
    record Alias(Value value, boolean aggregated, boolean correlated) {}

    private Scope(@Nullable Scope outer, From from) {
        this.outer = outer;
        this.from = from;
    }

    static Scope outermost() {
        return new Scope(null, From.NOTHING);
    }

    Scope inner(From innerFrom) {
        return new Scope(this, innerFrom);
    }

    void alias(String name, Alias alias) {
        aliases.put(Identifiers.key(name), alias);
    }

    int outerNamesSeen() {
        return outerNamesSeen;
    }

    Set<String> aliasNames() {
        return Set.copyOf(aliases.keySet());
    }

    void sawAggregate() {
        aggregatesSeen++;
    }

    int aggregatesSeen() {
        return aggregatesSeen;
    }

    <T> T withParameters(Map<String, Value> more, Supplier<T> work) {
        Map<String, Value> before = parameters;
        parameters = new HashMap<>(before);
        more.forEach((name, value) -> parameters.put(Identifiers.key(name), value));
        T result = work.get();
        parameters = before;
        return result;
    }

    /** In HAVING, outside aggregates, an alias hides a column that is not grouped. */
    <T> T withAliasesFirst(Set<String> names, Supplier<T> work) {
        Set<String> before = aliasesFirst;
        aliasesFirst = names;
        T result = work.get();
        aliasesFirst = before;
        return result;
    }

    /** Empty also where DuckDB's choice depends on the order in which it happens to bind. */
    Optional<Value> resolve(List<String> parts) {
        Alias alias = aliases.get(Identifiers.key(parts.get(0)));
        if (alias != null
                && alias.correlated
                && from.column(parts.get(0)).isEmpty()
                && ofOuter(parts).isPresent()) {
            return Optional.empty();
        }
        return qualified(parts)
                .or(() -> unqualified(parts.get(0), parts.size() > 1).map(value -> fields(value, parts, 1)))
                .or(() -> from.row(parts))
                .or(() -> parts.size() > 1 && Identifiers.same(parts.get(0), "alias")
                        ? aliased(parts.get(1)).map(value -> fields(value, parts, 2))
                        : Optional.empty())
                .or(() -> aliased(parts.get(0)).map(value -> fields(value, parts, 1)))
                .or(() -> Optional.of(Value.CONSTANT)
                        .filter(value -> parts.size() == 1 && BARE_FUNCTIONS.contains(Identifiers.key(parts.get(0)))))
                .or(() -> ofOuter(parts));
    }

    private Optional<Value> ofOuter(List<String> parts) {
        outerNamesSeen++;
        return outer == null ? Optional.empty() : outer.resolve(parts);
    }

    private Optional<Value> qualified(List<String> parts) {
        for (int column = Math.min(parts.size() - 1, 3); column > 0; column--) {
            Optional<Value> found = from.column(parts.subList(0, column), parts.get(column));
            if (found.isPresent()) {
                return Optional.of(fields(found.get(), parts, column + 1));
            }
        }
        return Optional.empty();
    }

    /** A lambda's parameter hides a column, but not before a dot. */
    private Optional<Value> unqualified(String name, boolean dotted) {
        return Optional.ofNullable(parameters.get(Identifiers.key(name)))
                .filter(parameter -> !dotted || from.column(name).isEmpty())
                .or(() -> aliasesFirst.contains(Identifiers.key(name)) ? aliased(name) : from.column(name));
    }

    private Optional<Value> aliased(String name) {
        Alias alias = aliases.get(Identifiers.key(name));
        if (alias == null) {
            return Optional.empty();
        }
        aggregatesSeen += alias.aggregated ? 1 : 0;
        outerNamesSeen += alias.correlated ? 1 : 0;
        return Optional.of(alias.value);
    }

    private static Value fields(Value value, List<String> parts, int first) {
        Value field = value;
        for (String name : parts.subList(first, parts.size())) {
            field = field.field(name);
        }
        return field;
    }
}
