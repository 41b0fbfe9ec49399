package dev.assay.contracts.model;

import dev.assay.contracts.model.ColumnInput.ValueMapping;
import dev.assay.core.Json;
import dev.assay.core.Labelled;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.Collectors;

/** The value of any setting, for code that treats all settings alike. */
public sealed interface SettingValue {
    /** The value as messages show it. */
    String label();

    /** Two different lists must not have one label, since the diff compares labels. */
    private static String unambiguous(String text) {
        return text.matches("[^\\s,:\"]+") ? text : Json.write(text);
    }

    record Text(String text) implements SettingValue {
        @Override
        public String label() {
            return Json.write(text);
        }
    }

    record Choice(Labelled choice) implements SettingValue {
        @Override
        public String label() {
            return choice.label();
        }
    }

    record Flag(boolean on) implements SettingValue {
        @Override
        public String label() {
            return String.valueOf(on);
        }
    }

    record Amount(BigDecimal amount) implements SettingValue {
        @Override
        public String label() {
            return amount.toPlainString();
        }
    }

    record Texts(List<String> texts) implements SettingValue {
        @Override
        public String label() {
            return texts.stream().map(SettingValue::unambiguous).toList().toString();
        }
    }

    record Mappings(List<ValueMapping> mappings) implements SettingValue {
        @Override
        public String label() {
            return mappings.stream()
                    .map(pair -> unambiguous(pair.from()) + ": " + unambiguous(pair.to()))
                    .collect(Collectors.joining(", ", "{", "}"));
        }
    }
}
