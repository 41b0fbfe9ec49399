package dev.assay.project;

import java.nio.file.Path;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** What the tests of compiling share. */
abstract class CompilerTest {
    TestProjects projects;

    @BeforeEach
    void open(@TempDir Path scratch) throws SQLException {
        projects = new TestProjects(scratch);
    }

    @AfterEach
    void close() throws SQLException {
        projects.close();
    }
}
