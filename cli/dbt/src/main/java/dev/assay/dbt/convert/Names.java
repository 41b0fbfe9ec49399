package dev.assay.dbt.convert;

import dev.assay.dbt.manifest.DbtNode;
import dev.assay.dbt.manifest.Manifest;
import dev.assay.dbt.manifest.Packages;
import dev.assay.dbt.translate.CompiledSql;
import dev.assay.sql.tree.TableRef;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Gives each of dbt's tables a name that no other has, in any layer. The same manifest always gets the same names. */
public final class Names {
    /** The column that a snapshot's past has besides dbt's. */
    public static final String EXPORTED_AT = "dbt_exported_at";

    private static final int LONGEST_MODEL = 60;
    /** With room for what a snapshot's tables and a number add. */
    private static final int LONGEST_DATASET = 47;

    private final Map<String, String> byId = new HashMap<>();
    private final Set<String> taken = new HashSet<>();
    private final Map<List<String>, DbtNode> byRelation = new HashMap<>();
    private final Set<String> latest = new HashSet<>();
    private final Map<String, DbtNode> owners = new HashMap<>();

    public Names(Manifest manifest) {
        manifest.all("model", "snapshot").forEach(node -> add(node, List.of(node.alias(), node.name()), Names::model));
        for (DbtNode model : manifest.all("model")) {
            String plain = of(model).replaceFirst("_v[0-9]+$", "");
            if (!model.version().isEmpty() && model.version().equals(model.latestVersion()) && taken.add(plain)) {
                latest.add(model.uniqueId());
            }
        }
        manifest.all("seed").forEach(node -> add(node, List.of(node.alias(), "raw_" + node.alias()), this::dataset));
        for (DbtNode source : manifest.all("source")) {
            DbtNode same = byRelation.get(relationOf(source));
            if (same == null) {
                add(source, List.of(source.name(), source.sourceName() + "_" + source.name()), this::dataset);
            } else {
                owners.put(source.uniqueId(), same);
            }
        }
        for (DbtNode snapshot : manifest.all("snapshot")) {
            byId.put(snapshot.uniqueId() + "/past", take(List.of(of(snapshot) + "_past"), this::dataset));
            byId.put(snapshot.uniqueId() + "/current", take(List.of(of(snapshot) + "_current"), this::dataset));
        }
    }

    public String of(DbtNode node) {
        return named(ownerOf(node).uniqueId());
    }

    /** Whether it is the latest of several versions, and no table has their name without one. */
    boolean needsPlainName(DbtNode model) {
        return latest.contains(model.uniqueId());
    }

    /** The dataset with the versions that dbt had kept. */
    public String pastOf(DbtNode snapshot) {
        return named(snapshot.uniqueId() + "/past");
    }

    /** The model that is the snapshot's SELECT. */
    String currentOf(DbtNode snapshot) {
        return named(snapshot.uniqueId() + "/current");
    }

    /** Itself, unless it is a source that names the table of a seed, a model or another source. */
    public DbtNode ownerOf(DbtNode node) {
        return owners.getOrDefault(node.uniqueId(), node);
    }

    /** Also where the SQL names it by hand, with or without its database and schema. */
    Optional<DbtNode> find(TableRef.Table table) {
        List<String> wanted = lower(table.catalog(), table.schema(), table.name());
        List<DbtNode> found = byRelation.entrySet().stream()
                .filter(entry -> entry.getKey().get(2).equals(wanted.get(2)))
                .filter(entry -> Stream.of(0, 1)
                        .allMatch(part -> wanted.get(part).isEmpty()
                                || wanted.get(part).equals(entry.getKey().get(part))))
                .map(Map.Entry::getValue)
                .toList();
        return found.size() == 1 ? Optional.of(found.get(0)) : Optional.empty();
    }

    /** The folders of its file below dbt's own, after its package's name. Each ends with a slash. */
    static String foldersOf(DbtNode node, String project) {
        List<String> parts = new ArrayList<>(
                List.of(Packages.slashed(node.originalFilePath()).split("/", -1)));
        parts.remove(parts.size() - 1);
        if (!parts.isEmpty() && !node.is("snapshot")) {
            parts.remove(0);
        }
        if (!node.packageName().equals(project)) {
            parts.add(0, node.packageName());
        }
        return parts.stream().map(part -> folder(part) + "/").collect(Collectors.joining());
    }

    /** A hidden folder is not read, and one named contracts holds those of datasets. */
    static String folder(String written) {
        return written.replaceAll("[^\\p{L}\\p{N}_ .-]|^\\.|^$", "_").replaceAll("(?i)^contracts$", "$0_");
    }

    /** A name that the table in a contract may have. */
    static String inContract(String name) {
        return cut(name, LONGEST_DATASET + 3).replaceFirst("_(v[0-9]+|history)$", "$1");
    }

    private String named(String id) {
        return Optional.ofNullable(byId.get(id)).orElseThrow();
    }

    private void add(DbtNode node, List<String> wishes, UnaryOperator<String> valid) {
        byId.put(node.uniqueId(), take(wishes, valid));
        if (node.settings().materialized().equals("ephemeral")) {
            Stream.of(node.name(), node.alias())
                    .forEach(name -> byRelation.put(lower("", "", CompiledSql.EPHEMERAL + name), node));
        } else {
            byRelation.put(relationOf(node), node);
        }
    }

    private String take(List<String> wishes, UnaryOperator<String> valid) {
        String last = valid.apply(wishes.get(wishes.size() - 1));
        return Stream.concat(
                        wishes.stream().map(valid),
                        Stream.iterate(2, n -> n + 1).map(n -> last + "_" + n))
                .filter(taken::add)
                .findFirst()
                .orElseThrow();
    }

    private static String model(String wish) {
        String name = wish.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9_]+", "_");
        return cut(name.matches("[a-z].*") ? name : "dbt_" + name.replaceFirst("^_+", ""), LONGEST_MODEL);
    }

    /** A dataset's tables also take its name with _history and _vN. */
    private String dataset(String wish) {
        String name = cut(model(wish), LONGEST_DATASET);
        return name.matches(".*_(v[0-9]+|history)")
                        || taken.stream().anyMatch(other -> other.matches(name + "(_history|(_history)?_v[0-9]+)"))
                ? cut(name, LONGEST_DATASET - 5) + "_data"
                : name;
    }

    private static String cut(String name, int length) {
        return name.substring(0, Math.min(name.length(), length));
    }

    private static List<String> relationOf(DbtNode node) {
        return lower(node.database(), node.schema(), node.tableName());
    }

    private static List<String> lower(String... parts) {
        return Stream.of(parts).map(part -> part.toLowerCase(Locale.ROOT)).toList();
    }
}
