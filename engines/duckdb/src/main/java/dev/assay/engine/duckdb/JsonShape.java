package dev.assay.engine.duckdb;

import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.ColumnType;
import dev.assay.contracts.model.ColumnType.Scalar;
import dev.assay.contracts.model.Literals;
import dev.assay.core.ColumnNames;
import dev.assay.formats.values.JsonValue;
import dev.assay.formats.values.ValueReader;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** The narrowest type that holds every JSON value that it has been shown. */
public final class JsonShape {
    /** An object with more keys than this uses them as data. */
    private static final int MOST_FIELDS = 200;

    private static final List<Scalar> TIMES = List.of(Scalar.DATE, Scalar.TIMESTAMP, Scalar.TIME);

    private final Set<Kind> kinds = EnumSet.noneOf(Kind.class);
    private final Map<String, JsonShape> fields = new LinkedHashMap<>();
    private final List<Scalar> times = new ArrayList<>(TIMES);
    private final @Nullable Type declared;

    /** Of a list, or the value of a map. */
    private @Nullable JsonShape item;

    private int whole;
    private int scale;

    /** @param declared what the file itself says that the values are */
    public JsonShape(@Nullable Type declared) {
        this.declared = declared;
    }

    private enum Kind {
        TEXT,
        NUMBER,
        BOOLEAN,
        OBJECT,
        MAP,
        ARRAY,
        OTHER
    }

    /** False if the text is no JSON. */
    public synchronized boolean add(String json) {
        Optional<JsonValue> value = JsonValue.parse(json);
        value.ifPresent(this::add);
        return value.isPresent();
    }

    public synchronized ColumnType type() {
        if (kinds.size() != 1) {
            return Scalar.JSON;
        }
        return switch (kinds.iterator().next()) {
            case TEXT -> times.isEmpty() ? Scalar.TEXT : times.get(0);
            case NUMBER -> NumberTypes.holding(whole, scale).orElse(Scalar.JSON);
            case BOOLEAN -> Scalar.BOOLEAN;
            case OBJECT -> struct();
            case MAP -> map(Objects.requireNonNull(declared).asMapType());
            case ARRAY -> item == null ? Scalar.JSON : new ColumnType.ListOf(Column.of("item", item.type(), false));
            case OTHER -> Scalar.JSON;
        };
    }

    private ColumnType map(Types.MapType type) {
        boolean counted = Set.of(Type.TypeID.INTEGER, Type.TypeID.LONG)
                .contains(type.keyType().typeId());
        return new ColumnType.MapOf(
                Column.of("key", counted ? Scalar.INTEGER : Scalar.TEXT, true),
                Column.of("value", item == null ? Scalar.JSON : item.type(), false));
    }

    private void addItem(JsonValue value, @Nullable Type type) {
        item = item == null ? new JsonShape(type) : item;
        item.add(value);
    }

    private ColumnType struct() {
        boolean named = !fields.isEmpty()
                && fields.keySet().stream().allMatch(name -> name.matches("[\\p{L}_][\\p{L}\\p{N}_ -]*(?<! )"))
                && fields.keySet().stream()
                                .map(ColumnNames::matchKey)
                                .distinct()
                                .count()
                        == fields.size();
        return named
                ? new ColumnType.Struct(fields.entrySet().stream()
                        .map(field -> Column.of(field.getKey(), field.getValue().type(), false))
                        .toList())
                : Scalar.JSON;
    }

    private void add(JsonValue value) {
        if (value instanceof JsonValue.Members members && declared instanceof Types.MapType map) {
            kinds.add(Kind.MAP);
            members.byName().values().forEach(part -> addItem(part, map.valueType()));
        } else if (value instanceof JsonValue.Members members) {
            kinds.add(fields.size() > MOST_FIELDS ? Kind.OTHER : Kind.OBJECT);
            if (!kinds.contains(Kind.OTHER)) {
                members.byName()
                        .forEach((name, part) -> fields.computeIfAbsent(
                                        name,
                                        key -> new JsonShape(
                                                declared instanceof Types.StructType struct
                                                        ? struct.fieldType(key)
                                                        : null))
                                .add(part));
            }
        } else if (value instanceof JsonValue.Items items) {
            kinds.add(Kind.ARRAY);
            items.items()
                    .forEach(part ->
                            addItem(part, declared instanceof Types.ListType list ? list.elementType() : null));
        } else if (value instanceof JsonValue.Atom atom) {
            addAtom(atom);
        }
    }

    private void addAtom(JsonValue.Atom atom) {
        if (atom.source().startsWith("\"")) {
            kinds.add(Kind.TEXT);
            times.removeIf(type -> atom.text().matches("[0-9]*")
                    || ValueReader.of(Column.of("t", type, false))
                            .read(atom.text())
                            .isEmpty());
        } else if (Character.isLetter(atom.source().charAt(0))) {
            kinds.add(Kind.BOOLEAN);
        } else if (Literals.number(atom.text()).isPresent()) {
            BigDecimal number = new BigDecimal(atom.text());
            kinds.add(Kind.NUMBER);
            whole = Math.max(whole, number.precision() - number.scale());
            scale = Math.max(scale, number.scale());
        } else {
            kinds.add(Kind.OTHER);
        }
    }
}
