package dev.assay.contracts.export;

import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.ColumnType;
import dev.assay.contracts.model.ColumnType.Scalar;
import dev.assay.contracts.model.Contract;
import dev.assay.contracts.model.Wording;
import dev.assay.core.AssayException;
import dev.assay.core.ColumnNames;
import dev.assay.core.ErrorCode;
import dev.assay.core.Sha256;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Writes proto3, with a message for each dataset and each nested object. A field's number comes from its name. */
final class ProtobufExport {
    private static final int LAST_NUMBER = (1 << 29) - 1;
    private static final int FIRST_RESERVED = 19_000;
    private static final int AFTER_RESERVED = 20_000;

    private final Identifiers types = new Identifiers();
    private final List<String> messages = new ArrayList<>();
    private boolean usesTimestamp;

    private ProtobufExport() {}

    static String of(Contract contract) {
        ProtobufExport export = new ProtobufExport();
        contract.datasets().forEach(dataset -> export.message(dataset.name(), dataset.wording(), dataset.columns()));
        String domain =
                contract.domain().equals(Contract.DEFAULT_DOMAIN) ? "contracts" : Identifiers.ascii(contract.domain());
        return "syntax = \"proto3\";\n\npackage " + domain + ".v"
                + contract.version().major() + ";\n"
                + (export.usesTimestamp ? "\nimport \"google/protobuf/timestamp.proto\";\n" : "")
                + String.join("", export.messages);
    }

    /** Returns the message's name. */
    private String message(String path, Wording wording, List<Column> columns) {
        String name = types.type(path);
        int place = messages.size();
        StringBuilder body = new StringBuilder("\n" + comment(wording, "") + "message " + name + " {\n");
        Identifiers names = new Identifiers();
        Map<Integer, String> numbers = new HashMap<>();
        for (Column column : columns) {
            int number = number(column);
            String other = numbers.putIfAbsent(number, column.name());
            if (other != null) {
                throw refusal(column, number, "which " + other + " has");
            }
            body.append(comment(column.wording(), "  "))
                    .append("  %s %s = %s%s;\n"
                            .formatted(
                                    field(column, path + "_" + column.name()),
                                    names.field(column.name()),
                                    number,
                                    column.wording().deprecated() ? " [deprecated = true]" : ""));
        }
        messages.add(place, body + "}\n");
        return name;
    }

    /** By name, so that no change to the other columns moves it; above those that people give by hand. */
    private static int number(Column column) {
        Integer given = column.protobufNumber();
        if (given == null) {
            long hash = Long.parseLong(
                    Sha256.of(ColumnNames.matchKey(column.name())).substring(0, 12), 16);
            return AFTER_RESERVED + (int) (hash % (LAST_NUMBER - AFTER_RESERVED + 1));
        }
        if (given > LAST_NUMBER || (given >= FIRST_RESERVED && given < AFTER_RESERVED)) {
            throw refusal(column, given, "which Protobuf does not allow");
        }
        return given;
    }

    private static AssayException refusal(Column column, int number, String why) {
        return new AssayException(
                ErrorCode.CONTRACT_INVALID,
                "%s would get the number %s, %s. Give the newer column a free one with the setting protobufNumber."
                        .formatted(column.name(), number, why));
    }

    private String field(Column column, String path) {
        if (column.type() instanceof ColumnType.ListOf list) {
            return "repeated " + single(list.item(), path + "_item");
        }
        if (column.type() instanceof ColumnType.MapOf map) {
            return "map<" + (map.key().type() == Scalar.INTEGER ? "int64" : "string") + ", "
                    + single(map.value(), path + "_value") + ">";
        }
        return (column.required() ? "" : "optional ") + single(column, path);
    }

    /** A list or a map cannot hold another directly, so a message goes between them. */
    private String single(Column column, String path) {
        if (column.type() instanceof ColumnType.Struct struct) {
            return message(path, Wording.NONE, struct.fields());
        }
        if (column.type() instanceof ColumnType.Decimal) {
            return "string";
        }
        if (!(column.type() instanceof Scalar scalar)) {
            return message(path, Wording.NONE, List.of(column));
        }
        usesTimestamp |= scalar == Scalar.TIMESTAMP;
        return switch (scalar) {
            case TEXT, JSON, DATE, TIME, LOCAL_TIMESTAMP -> "string";
            case INTEGER -> "int64";
            case DOUBLE -> "double";
            case BOOLEAN -> "bool";
            case TIMESTAMP -> "google.protobuf.Timestamp";
        };
    }

    private static String comment(Wording wording, String indent) {
        String description = wording.description();
        return description == null
                ? ""
                : description
                        .lines()
                        .map(line -> (indent + "// " + line.replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]", " ")).stripTrailing()
                                + "\n")
                        .collect(Collectors.joining());
    }
}
