package dev.assay.contracts.read;

import dev.assay.contracts.model.Literals;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A type as some database spells it.
 *
 * @param name in lower case, without its sizes
 */
record PhysicalType(String name, List<Integer> sizes) {
    private static final Pattern SIZES = Pattern.compile("[(\\[]([^)\\]]*)[)\\]]");
    private static final Pattern WIDTH = Pattern.compile("(?:i|(u)|(u)?int)(8|16|32|64|128)");

    record Range(BigInteger least, BigInteger greatest) {}

    static PhysicalType parse(String text) {
        Matcher sizes = SIZES.matcher(text);
        List<Integer> numbers =
                !sizes.find()
                        ? List.of()
                        : Arrays.stream(sizes.group(1).split(","))
                                .flatMap(size -> Literals.number(size.strip()
                                                .replaceFirst("(?i) +(char|byte)$", "")
                                                .replace("*", "38"))
                                        .stream())
                                .map(size -> size.min(BigDecimal.valueOf(Integer.MAX_VALUE))
                                        .intValue())
                                .toList();
        String name =
                text.strip().endsWith("[]") ? "array" : sizes.replaceAll(" ").replaceAll("<.*", "");
        return new PhysicalType(name.strip().replaceAll("\\s+", " ").toLowerCase(Locale.ROOT), numbers);
    }

    /** The logical type of ODCS that it stands for. */
    Optional<String> logicalType() {
        if (range().isPresent()) {
            return Optional.of("integer");
        }
        if (isDecimal() || isFloat()) {
            return Optional.of("number");
        }
        if (name.matches("timestamp.*|(small)?datetime.*")) {
            return Optional.of("timestamp");
        }
        if (isSizedText() || name.matches("text|uuid")) {
            return Optional.of("string");
        }
        return Optional.ofNullable(
                switch (name) {
                    case "date", "time" -> name;
                    case "time without time zone" -> "time";
                    case "bool", "boolean" -> "boolean";
                    case "json", "jsonb", "variant", "object", "struct", "record", "map", "array", "list" -> "object";
                    default -> null;
                });
    }

    boolean isDecimal() {
        return name.matches("(big)?(decimal|numeric)|dec|number");
    }

    boolean isFloat() {
        return name.matches("float(4|8|32|64)?|double( precision)?|real");
    }

    boolean isSizedText() {
        return name.matches("n?(var)?char2?|bpchar|character( varying)?|string");
    }

    boolean hasNoZone() {
        return name.matches(".*(ntz|without time zone)");
    }

    /** What an integer type can hold. PostgreSQL's int2, int4 and int8 count bytes. */
    Optional<Range> range() {
        String signed = name.replaceFirst(" unsigned$|^u(?=tiny|small|big|integer)", "");
        Matcher width = WIDTH.matcher(name);
        int bits = switch (signed) {
            case "tinyint", "byte" -> 8;
            case "smallint", "short", "int2", "smallserial" -> 16;
            case "mediumint" -> 24;
            case "int", "integer", "int4", "serial" -> 32;
            case "bigint", "long", "int8", "bigserial" -> 64;
            default -> width.matches() ? Integer.parseInt(width.group(3)) : 0;
        };
        if (bits == 0) {
            return Optional.empty();
        }
        boolean unsigned = name.startsWith("u") || !signed.equals(name);
        BigInteger limit = BigInteger.TWO.pow(unsigned ? bits : bits - 1);
        return Optional.of(new Range(unsigned ? BigInteger.ZERO : limit.negate(), limit.subtract(BigInteger.ONE)));
    }
}
