package dev.assay.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NamesTest {
    @Test
    void tableNamesIgnoreCaseAndKnowTheirMajor() {
        TableName table = TableName.parse("Silver.Orders_V12");
        assertThat(table).isEqualTo(TableName.versioned(Layer.SILVER, "orders", 12));
        assertThat(table.stem()).isEqualTo("orders");
        assertThat(table.major()).hasValue(12);
        assertThat(Json.read(Json.write(table), TableName.class)).isEqualTo(table);
    }

    @ParameterizedTest
    @ValueSource(strings = {"orders", "tin.orders", "silver.", "silver.../gold/x", "silver.a b", "silver.a\n"})
    void anythingElseIsNoTableName(String text) {
        assertThatThrownBy(() -> TableName.parse(text)).hasMessageContaining("silver.orders");
    }

    @Test
    void columnsMatchAcrossCaseAndSpacing() {
        assertThat(List.of(" Order ID\u00a0", "order-id", "ORDER_ID"))
                .map(ColumnNames::matchKey)
                .containsOnly("order_id");
        assertThat(ColumnNames.matchKey("username")).isNotEqualTo(ColumnNames.matchKey("user_name"));
    }

    @Test
    void onlyNearMissesAreSuggested() {
        assertThat(Suggestions.closest("odrers", List.of("orders", "customers")))
                .hasValue("orders");
        assertThat(Suggestions.closest("payments", List.of("orders", "customers")))
                .isEmpty();
    }
}
