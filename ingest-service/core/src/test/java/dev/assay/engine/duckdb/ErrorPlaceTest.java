package dev.assay.engine.duckdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.assay.core.Cancellation;
import dev.assay.engine.EngineSettings;
import dev.assay.sql.guard.ParsedSelect;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Columns count characters, however many bytes or UTF-16 units these take. */
class ErrorPlaceTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            SELECT 1 FROM FROM                       | Line 1, column 15: syntax error
            SELECT 'é😀',<n>  'é😀' FROM FROM         | Line 2, column 13: syntax error
            SELECT (1                                | Line 1, column 10: syntax error
            SELECT nope                              | Line 1, column 8: Binder Error
            SELECT 'é😀',<n>  'é😀', nope             | Line 2, column 9: Binder Error
            SELECT '<long>', nope, '<long>'          | Line 1, column 512: Binder Error
            SELECT 'é',<n> nope(1)                   | Line 2, column 2: Catalog Error
            SELECT 'é', getenv('HOME')               | Line 1, column 13: The function getenv
            SELECT 'é' FROM nowhere                  | Line 1, column 17: There is no table
            SUMMARIZE SELECT nope                    | Binder Error
            """)
    void anErrorSaysWhereItIs(String written, String start) {
        String sql = written.replace("<n>", "\r\n").replace("<long>", "x".repeat(500));

        ParsedSelect.Refusal refusal = catchThrowableOfType(
                ParsedSelect.Refusal.class,
                () -> UserSql.bind(new EngineSettings(folder, "100MB"), new Cancellation(), sql, Map.of())
                        .close());

        assertThat(refusal.withPlace()).hasMessageStartingWith(start);
    }
}
