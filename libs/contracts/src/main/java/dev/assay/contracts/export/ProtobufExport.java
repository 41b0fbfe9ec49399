package dev.assay.contracts.export;

import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.ColumnType;
import dev.assay.contracts.model.ColumnType.Scalar;
import dev.assay.contracts.model.Contract;
import dev.assay.contracts.model.Wording;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Writes proto3, with a message for each dataset and each nested object. Fields are numbered in the contract's order. */
final class ProtobufExport {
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
        for (int i = 0; i < columns.size(); i++) {
            Column column = columns.get(i);
            body.append(comment(column.wording(), "  "))
                    .append("  %s %s = %s;\n"
                            .formatted(field(column, path + "_" + column.name()), names.field(column.name()), i + 1));
        }
        messages.add(place, body + "}\n");
        return name;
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
