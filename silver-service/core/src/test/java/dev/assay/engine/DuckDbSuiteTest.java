package dev.assay.engine;

import dev.assay.contracts.model.TableSettings.EngineName;

class DuckDbSuiteTest extends EngineSuite {
    @Override
    protected EngineName engine() {
        return EngineName.DUCKDB;
    }

    @Override
    protected EngineChoice choice() {
        return EngineChoice.ALWAYS_LOCAL;
    }
}
