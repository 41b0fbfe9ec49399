package dev.assay.kit.config;

import dev.assay.contracts.model.Span;
import org.eclipse.microprofile.config.spi.Converter;
import org.jspecify.annotations.Nullable;

/** The kinds of value that settings have. Quarkus reports all that are wrong together, and the service does not start. */
public final class Values {
    private Values() {}

    /** Quarkus's own takes any word that it does not know for false. */
    public static final class Flag implements Converter<Boolean> {
        @Override
        public Boolean convert(String text) {
            if (!text.strip().matches("(?i)true|false|")) {
                throw new IllegalArgumentException("It must be true or false.");
            }
            return Boolean.parseBoolean(text.strip());
        }
    }

    /** For a flag whose default follows from other settings. */
    public static final class FlagOrNothing implements Converter<Boolean> {
        @Override
        public @Nullable Boolean convert(String text) {
            return text.isBlank() ? null : new Flag().convert(text);
        }
    }

    /** Under a lower limit every request would be turned away. */
    public static final class AtLeastOne implements Converter<Integer> {
        @Override
        public Integer convert(String text) {
            if (!text.strip().matches("0*[1-9][0-9]{0,8}")) {
                throw new IllegalArgumentException("It must be a whole number, and at least 1.");
            }
            return Integer.valueOf(text.strip());
        }
    }

    public static final class LengthOfTime implements Converter<Span> {
        @Override
        public @Nullable Span convert(String text) {
            return text.isBlank()
                    ? null
                    : Span.tryParse(text)
                            .orElseThrow(
                                    () -> new IllegalArgumentException("It must be a length of time such as P30D."));
        }
    }
}
