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
            return texts.toString();
        }
    }

    record Mappings(List<ValueMapping> mappings) implements SettingValue {
        @Override
        public String label() {
            return mappings.stream()
                    .map(pair -> pair.from() + ": " + pair.to())
                    .collect(Collectors.joining(", ", "{", "}"));
        }
    }
}
