package dev.assay.engine;

import dev.assay.contracts.model.TableSettings.EngineName;

class DuckDbSuiteTest extends EngineSuite {
    @Override
    protected EngineName engine() {
        return EngineName.DUCKDB;
    }

    @Override
    protected EngineRouter router() {
        return EngineRouter.ALWAYS_LOCAL;
    }
}
