package dev.assay.api.registry;

import dev.assay.core.TableName;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What an apply has decided for a model beyond its SQL and its contract. A model that was registered without one has
 * {@link #NONE} until it is applied again.
 *
 * @param inherited from its folders in assay.yaml, less what its contract says itself
 * @param stored it asks to be a view, and has checks, history or a copy, for which it takes a table
 * @param parents the tables that its foreign keys refer to
 * @param historyOf the model whose history this table is
 */
public record ModelOverlay(
        Settings inherited,
        boolean stored,
        List<Parent> parents,
        @Nullable TableName historyOf) {
    public static final ModelOverlay NONE = new ModelOverlay(Settings.NONE, false, List.of(), null);

    /** Each is spelt as in a contract, and null unless it is set. */
    public record Settings(
            @Nullable String materialized,
            @Nullable Boolean serve,
            @Nullable String engine,
            @Nullable String schedule,
            @Nullable String publishGroup) {
        public static final Settings NONE = new Settings(null, null, null, null, null);

        /** These, and the others where these say nothing. */
        public Settings over(Settings others) {
            return new Settings(
                    materialized == null ? others.materialized : materialized,
                    serve == null ? others.serve : serve,
                    engine == null ? others.engine : engine,
                    schedule == null ? others.schedule : schedule,
                    publishGroup == null ? others.publishGroup : publishGroup);
        }

        public Settings without(Predicate<String> key) {
            return new Settings(
                    key.test("materialized") ? null : materialized,
                    key.test("serve") ? null : serve,
                    key.test("engine") ? null : engine,
                    key.test("schedule") ? null : schedule,
                    key.test("publishGroup") ? null : publishGroup);
        }

        /** As in {@code serve: false}. */
        public Stream<String> written() {
            return Stream.of(
                            pair("materialized", materialized),
                            pair("serve", serve),
                            pair("engine", engine),
                            pair("schedule", schedule),
                            pair("publishGroup", publishGroup))
                    .flatMap(Optional::stream);
        }

        private static Optional<String> pair(String key, @Nullable Object value) {
            return Optional.ofNullable(value).map(set -> key + ": " + set);
        }
    }

    /** @param written as the contract names it, with or without a layer */
    public record Parent(String written, TableName table) {}

    /** What a hash of the model's definition must cover; nothing for {@link #NONE}. Tables store such hashes. */
    public Stream<String> terms() {
        return Stream.of(
                        inherited.written(),
                        Stream.of("stored").filter(any -> stored),
                        parents.stream().map(parent -> parent.written() + " is " + parent.table()),
                        Stream.ofNullable(historyOf).map(model -> "history of " + model))
                .flatMap(Function.identity());
    }
}
