package dev.assay.core;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A table such as {@code silver.orders_v1}. Its name is safe as a folder's name and in a URL. */
public record TableName(Layer layer, String name) implements Comparable<TableName> {
    public static final String NAME_RULE = "lower-case letters, digits and _, starting with a letter, at most 63 long";

    private static final Pattern NAME = Pattern.compile("[a-z][a-z0-9_]{0,62}");
    private static final Pattern VERSIONED = Pattern.compile("(.+)_v(0|[1-9][0-9]{0,8})");

    public TableName {
        if (!isValidName(name)) {
            throw new AssayException(ErrorCode.BAD_REQUEST, "\"" + name + "\" cannot name a table: use " + NAME_RULE);
        }
    }

    public static boolean isValidName(String name) {
        return NAME.matcher(name).matches();
    }

    public static TableName bronze(String dataset) {
        return new TableName(Layer.BRONZE, dataset);
    }

    public static TableName versioned(Layer layer, String dataset, int major) {
        return new TableName(layer, dataset + "_v" + major);
    }

    public static TableName history(String dataset, int major) {
        return versioned(Layer.SILVER, dataset + "_history", major);
    }

    /** Letter case is ignored, as in SQL. */
    public static Optional<TableName> of(String layer, String name) {
        String lower = name.toLowerCase(Locale.ROOT);
        return Labelled.find(Layer.class, layer)
                .filter(found -> isValidName(lower))
                .map(found -> new TableName(found, lower));
    }

    public static Optional<TableName> find(String text) {
        int dot = text.indexOf('.');
        return of(text.substring(0, Math.max(dot, 0)), text.substring(dot + 1));
    }

    @JsonCreator
    public static TableName parse(String text) {
        return find(text)
                .orElseThrow(() -> new AssayException(
                        ErrorCode.UNKNOWN_TABLE,
                        "\"%1$s\" is not a table's name. Write its layer and name, as in silver.%2$s or gold.%2$s; `assay describe` lists the tables."
                                .formatted(text, isValidName(text) ? text : "orders")));
    }

    /** The name without its {@code _vN}. */
    public String stem() {
        Matcher versioned = VERSIONED.matcher(name);
        return versioned.matches() ? versioned.group(1) : name;
    }

    public TableName unversioned() {
        return new TableName(layer, stem());
    }

    /** Of a bronze, silver, history or quarantine table. */
    public String dataset() {
        return stem().replaceFirst("_history$", "");
    }

    public OptionalInt major() {
        Matcher versioned = VERSIONED.matcher(name);
        return versioned.matches() ? OptionalInt.of(Integer.parseInt(versioned.group(2))) : OptionalInt.empty();
    }

    @Override
    public int compareTo(TableName other) {
        return layer == other.layer ? name.compareTo(other.name) : layer.compareTo(other.layer);
    }

    @JsonValue
    @Override
    public String toString() {
        return layer.label() + "." + name;
    }
}
