package dev.assay.dbt.translate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FullRefreshTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            from {{ t }} {% if is_incremental() %} where d > (select max(d) from {{ this }}) {% endif %} | from t where d > (select max(d) from "m") | from t
            from {{ t }} {% if is_incremental() %} where d > (select max(d) from {{ this }}) {% endif %} | from t                                    | from t
            from t where 1 {%- if is_incremental() -%} and d > {{ ago(3) }} {%- endif %} group by all    | from t where 1 and d > now() - 3 group by all | from t where 1 group by all
            where {% if is_incremental() %} d > today() {% else %} d > '2020' {% endif %} limit 1        | where d > today() limit 1                 | where d > '2020' limit 1
            where {% if is_incremental() %} d > today() {% else %} d > {{ start }} {% endif %} limit 1   | where d > '2020' limit 1                  | where d > '2020' limit 1
            a {% if is_incremental() %} where x {% endif %} union b {% if is_incremental() %} where x {% endif %} | a where x union b where x        | a union b
            select 1 {# {% if is_incremental() and x %} #}                                               | select 1                                  | select 1
            """)
    void aPlainBranchIsTakenOut(String raw, String compiled, String expected) {
        assertThat(FullRefresh.withoutBranches(compiled, raw)).isEqualToNormalizingWhitespace(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            from t {% if is_incremental() and var('x') %} where d > today() {% endif %}             | from t where d > today()
            from t {% if not is_incremental() %} union from old {% endif %}                         | from t
            from t {% if is_incremental() %} {% if x %} where d > today() {% endif %} {% endif %}   | from t where d > today()
            from {{ t }} {% if is_incremental() %} {{ recent() }} {% endif %}                       | from t where d > today()
            where {% if is_incremental() %} d > today() {% else %} d > {{ start }} {% endif %}      | where d > today()
            """)
    void whatIsInDoubtIsLeftToDbt(String raw, String compiled) {
        assertThatThrownBy(() -> FullRefresh.withoutBranches(compiled, raw))
                .isInstanceOf(Unconvertible.class)
                .hasMessageContaining("dbt compile --full-refresh");
    }
}
