package dev.assay.contracts.read;

import dev.assay.contracts.document.Node;
import dev.assay.contracts.document.Section;
import dev.assay.core.Suggestions;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Rewrites DCS fields as ODCS properties, with each {@code $ref} written out. */
final class DcsFields {
    private static final String LOCAL = "#/definitions/";
    private static final int MAX_FIELDS = 50_000;
    private static final int MAX_DEPTH = 32;
    private static final List<String> TYPES = List.of(
            "string",
            "text",
            "varchar",
            "int",
            "integer",
            "long",
            "bigint",
            "number",
            "decimal",
            "numeric",
            "float",
            "double",
            "boolean",
            "date",
            "time",
            "timestamp",
            "timestamp_tz",
            "timestamp_ntz",
            "object",
            "record",
            "struct",
            "array",
            "map",
            "variant",
            "json",
            "bytes",
            "null");
    private static final String[] OPTIONS = {
        "minLength",
        "maxLength",
        "pattern",
        "format",
        "minimum",
        "maximum",
        "exclusiveMinimum",
        "exclusiveMaximum",
        "multipleOf",
        "minItems",
        "maxItems",
        "uniqueItems",
        "precision",
        "scale"
    };
    private static final Vocabulary FIELD = Vocabulary.of("""
            $ref type title description required primary primaryKey unique references enum fields items keys values
            example examples pii classification tags links quality lineage config domain name""")
            .and(String.join(" ", OPTIONS))
            .withSettingsUnder("config")
            .insteadOf(List.of("logicalType"), "type")
            .insteadOf(List.of("properties"), "fields")
            .insteadOf(List.of("customProperties"), "config")
            .insteadOf(List.of("min", "max"), "minimum or maximum")
            .insteadOf(List.of("nullable", "notNull", "optional"), "required, which is true for a column without NULLs")
            .insteadOf(List.of("validValues", "allowedValues"), "enum");

    private final Section definitions;
    /** The definitions that are being written out, outermost first. */
    private final List<String> open = new ArrayList<>();

    private int depth;
    private int written;

    DcsFields(Section definitions) {
        this.definitions = definitions;
        definitions.keys().forEach(name -> FIELD.check(definitions.section(name)));
    }

    Rewrite named(Section fields, String name) {
        return part(fields, name).text("name", name, fields.line(name));
    }

    private Rewrite part(Section parent, String key) {
        Section own = FIELD.check(parent.section(key));
        written++;
        if (written > MAX_FIELDS || depth > MAX_DEPTH) {
            definitions
                    .findings()
                    .error(
                            definitions.line(),
                            "With every $ref written out, the contract has over " + MAX_FIELDS + " fields or "
                                    + MAX_DEPTH + " levels. Simplify it.");
            return new Rewrite(own).text("logicalType", "string", own.line());
        }
        int outer = open.size();
        depth++;
        Rewrite property = property(resolved(own));
        depth--;
        open.subList(outer, open.size()).clear();
        return property;
    }

    /** What the field says itself wins over its definition, also setting by setting. */
    private Section resolved(Section field) {
        Optional<Section> base = definition(field).map(this::resolved);
        if (base.isEmpty()) {
            return field;
        }
        Map<String, Node.Entry> entries = overlay(base.get(), field);
        entries.put(
                "config",
                new Node.Entry(
                        field.with(overlay(base.get().section("config"), field.section("config")))
                                .mapping(),
                        field.line("config")));
        return field.with(entries);
    }

    private static Map<String, Node.Entry> overlay(Section under, Section over) {
        Map<String, Node.Entry> entries = new LinkedHashMap<>(under.mapping().entries());
        entries.putAll(over.mapping().entries());
        return entries;
    }

    private Optional<Section> definition(Section field) {
        if (field.written("$ref").isEmpty()) {
            return Optional.empty();
        }
        String ref = field.trimmed("$ref").orElse("");
        String name = ref.startsWith(LOCAL)
                ? ref.substring(LOCAL.length()).replace("~1", "/").replace("~0", "~")
                : "";
        if (name.isEmpty()) {
            field.error(
                    "$ref",
                    "$ref must point into this file, in quotes, as in '#/definitions/order_id'. Assay opens no other file or URL: copy the definition here.");
        } else if (!definitions.keys().contains(name)) {
            field.error(
                    "$ref",
                    "There is no definition named " + name + "." + Suggestions.didYouMean(name, definitions.keys()));
        } else if (open.contains(name)) {
            field.error(
                    "$ref",
                    "The definition " + name
                            + " contains itself, which no table can hold. Give the inner part the type json.");
        } else if (open.size() > MAX_DEPTH) {
            field.error("$ref", "More than " + MAX_DEPTH + " definitions refer to one another here. Simplify them.");
        } else {
            open.add(name);
            return Optional.of(definitions.section(name));
        }
        return Optional.empty();
    }

    private Rewrite property(Section field) {
        Section config = field.section("config");
        Rewrite property = new Rewrite(field)
                .keep("description", "required", "unique", "enum", "classification", "tags", "quality")
                .rename("primary", "primaryKey")
                .keep("primaryKey")
                .rename("title", "businessName")
                .put("logicalTypeOptions", new Rewrite(field).keep(OPTIONS).node())
                .put(
                        "customProperties",
                        new Rewrite(config)
                                .take(field, "pii", "pii")
                                .keep(config.keys().toArray(String[]::new))
                                .node());
        if (field.has("references")) {
            property.put(
                    "relationships",
                    new Rewrite(field).rename("references", "to").node());
        }
        Section fields = field.section("fields");
        property.list(
                "properties",
                fields.keys().stream().map(name -> named(fields, name).node()).toList());
        if (field.has("items")) {
            property.put("items", part(field, "items").node());
        }
        if (field.has("keys") || field.has("values")) {
            Node key = field.has("keys") ? part(field, "keys").node() : ofType(field, "string");
            Node value = field.has("values") ? part(field, "values").node() : ofType(field, "object");
            property.put(
                    "map",
                    new Rewrite(field).put("key", key).put("value", value).node());
        }
        field.trimmed("type").ifPresent(type -> type(field, type, property));
        return property;
    }

    private static Node ofType(Section field, String logicalType) {
        return new Rewrite(field).text("logicalType", logicalType, field.line()).node();
    }

    private static void type(Section field, String written, Rewrite property) {
        PhysicalType type = PhysicalType.parse(written);
        String name = type.name();
        int line = field.line("type");
        if (!TYPES.contains(name) && type.logicalType().isEmpty()) {
            field.word("type", TYPES);
        } else if (type.logicalType().isEmpty()) {
            field.warn("type", "The type " + name + " is stored as the text that the input holds.");
        }
        String logical = name.equals("array") || name.equals("map")
                ? name
                : type.logicalType().orElse("string");
        boolean unsized = name.matches("decimal|numeric") && type.sizes().isEmpty();
        if (unsized && !field.has("scale")) {
            field.warn("type", "The scale of a " + name + " defaults to 0, so 1.50 would be rejected. Give a scale.");
        }
        property.text("logicalType", logical, line).text("physicalType", unsized ? "decimal(38,0)" : written, line);
    }
}
