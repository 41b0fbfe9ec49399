package dev.assay.contracts.read;

import dev.assay.contracts.document.Section;
import dev.assay.contracts.model.ColumnType;
import dev.assay.contracts.model.ColumnType.Scalar;
import dev.assay.contracts.model.TimeCount;
import dev.assay.contracts.read.PhysicalType.Range;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A property's type, from its logical type, physical type and options together.
 *
 * @param type JSON for anything that may have parts
 */
record DeclaredType(ColumnType type, PhysicalType physical) {
    private static final int MAX_PRECISION = 38;
    private static final List<String> LOGICAL = List.of(
            "string", "integer", "number", "boolean", "date", "time", "timestamp", "object", "array", "map", "vector");
    private static final List<String> INTEGER_FORMATS =
            List.of("i8", "i16", "i32", "i64", "i128", "u8", "u16", "u32", "u64", "u128");

    static DeclaredType of(Section property, Section options) {
        PhysicalType physical = PhysicalType.parse(property.text("physicalType").orElse(""));
        String logical = logicalType(property, physical);
        checkParts(property, logical, "properties", "object");
        checkParts(property, logical, "items", "array");
        checkParts(property, logical, "map", "map");
        ColumnType type = switch (logical) {
            case "string" -> Scalar.TEXT;
            case "integer" -> Scalar.INTEGER;
            case "number" -> number(property, options, physical);
            case "boolean" -> Scalar.BOOLEAN;
            case "date" -> date(options, physical);
            case "time" -> Scalar.TIME;
            case "timestamp" -> timestamp(options, physical);
            case "vector" -> Vectors.type(options);
            default -> Scalar.JSON;
        };
        return new DeclaredType(type, physical);
    }

    static boolean isGiven(Section property) {
        return Stream.of("logicalType", "physicalType", "properties", "items", "map")
                .anyMatch(property::has);
    }

    /** What an integer's format, or else its physical type, can hold. */
    Optional<Range> range(Section options) {
        return options.word("format", INTEGER_FORMATS)
                .flatMap(format -> PhysicalType.parse(format).range())
                .or(physical::range)
                .or(() -> {
                    if (!physical.isDecimal() || physical.sizes().isEmpty()) {
                        return Optional.empty();
                    }
                    BigInteger greatest = BigInteger.TEN
                            .pow(Math.max(1, Math.min(physical.sizes().get(0), MAX_PRECISION)))
                            .subtract(BigInteger.ONE);
                    return Optional.of(new Range(greatest.negate(), greatest));
                });
    }

    private static String logicalType(Section property, PhysicalType physical) {
        if (property.has("logicalType")) {
            // After the error for a word such as int, the rules are held against the type that was meant.
            return property.word("logicalType", LOGICAL)
                    .or(() -> implied(property, physical))
                    .or(() -> property.text("logicalType")
                            .flatMap(word -> PhysicalType.parse(word).logicalType()))
                    .orElse("string");
        }
        return implied(property, physical).orElseGet(() -> {
            property.warn(
                    "name",
                    property.text("name").orElse("This part")
                            + " has no type that Assay knows, so it is read as text.");
            return "string";
        });
    }

    private static Optional<String> implied(Section property, PhysicalType physical) {
        if (property.has("items") || property.has("map")) {
            return Optional.of(property.has("items") ? "array" : "map");
        }
        return property.has("properties") ? Optional.of("object") : physical.logicalType();
    }

    private static void checkParts(Section property, String logical, String key, String owner) {
        if (!property.items(key).isEmpty() && !logical.equals(owner)) {
            property.error(
                    key, "Only the type " + owner + " has parts like these, and this is of type " + logical + ".");
        }
    }

    private static ColumnType number(Section property, Section options, PhysicalType physical) {
        List<Integer> sizes = physical.isDecimal() ? physical.sizes() : List.of();
        Optional<Integer> precision =
                options.whole("precision", 1).or(() -> sizes.stream().findFirst());
        Optional<Integer> scale =
                options.whole("scale", 0).or(() -> sizes.stream().skip(1).findFirst());
        if (precision.isEmpty() && scale.isEmpty()) {
            if (physical.isDecimal() && !physical.name().equals("number")) {
                property.warn(
                        "physicalType",
                        physical.name()
                                + " has no precision, so it is stored as a double. For exact amounts write, say, decimal(18,2).");
            }
            return physical.range().isPresent() ? Scalar.INTEGER : Scalar.DOUBLE;
        }
        if (physical.isFloat()) {
            property.warn(
                    "physicalType",
                    "A " + physical.name()
                            + " has no precision or scale, so they are ignored. For exact amounts use a decimal.");
            return Scalar.DOUBLE;
        }
        ColumnType.Decimal decimal = new ColumnType.Decimal(precision.orElse(MAX_PRECISION), scale.orElse(0));
        if (decimal.precision() < 1
                || decimal.precision() > MAX_PRECISION
                || decimal.scale() < 0
                || decimal.scale() > decimal.precision()) {
            property.error(
                    "physicalType",
                    decimal.label()
                            + " cannot be stored. The precision is from 1 to 38, and the scale from 0 to the precision.");
            return Scalar.DOUBLE;
        }
        return decimal;
    }

    /** ODCS 3.0 has no other logical type for a timestamp or a time. */
    private static ColumnType date(Section options, PhysicalType physical) {
        String format = options.text("format").orElse("");
        String letters = ValueForm.isIsoName(format) || TimeCount.named(format).isPresent()
                ? ""
                : format.replaceAll("'[^']*'", "");
        boolean timeOfDay = letters.matches(".*[Hh].*") || format.equals("date-time");
        String stored = physical.logicalType().orElse("");
        if (stored.equals("time") || letters.matches("[^yuYd]*[Hh][^yuYd]*")) {
            return Scalar.TIME;
        }
        return timeOfDay || stored.equals("timestamp") ? timestamp(options, physical) : Scalar.DATE;
    }

    private static ColumnType timestamp(Section options, PhysicalType physical) {
        return options.flag("timezone").orElse(!physical.hasNoZone()) ? Scalar.TIMESTAMP : Scalar.LOCAL_TIMESTAMP;
    }
}
