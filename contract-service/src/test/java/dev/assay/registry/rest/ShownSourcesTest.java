package dev.assay.registry.rest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.api.access.AccessRole;
import dev.assay.api.access.Caller;
import dev.assay.api.registry.ContractVersion;
import dev.assay.api.registry.Model;
import dev.assay.contracts.read.ContractReader;
import dev.assay.core.TableName;
import dev.assay.registry.state.StoredContract;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ShownSourcesTest {
    private static final String FILE =
            "{apiVersion: v3.2.0, id: m, version: 1.0.0, support: [{url: '${HOOK}'}], schema: [{name: m}]}";

    @ParameterizedTest
    @EnumSource(names = {"ADMIN", "ENGINEER", "SERVICE"})
    void onlyAServiceGetsTheValuesOfVariables(AccessRole role) {
        String text = ContractReader.withVariables(FILE, Map.of("HOOK", "https://hooks.example.com/secret"));
        StoredContract stored = new StoredContract(
                new ContractVersion(
                        "m", "1.0.0", 1, ContractVersion.State.PUBLISHED, Instant.EPOCH, "gold/m.yaml", text),
                ContractReader.readStored("gold/m.yaml", text));
        Model model = new Model(
                TableName.parse("gold.m"),
                "gold/m.sql",
                "SELECT 1",
                List.of(),
                List.of(),
                new Model.OwnContract("m", "1.0.0", "gold/m.yaml", text, List.of()));
        ShownSources shown = new ShownSources(new Caller("someone", role, List.of(), List.of()));

        assertThat(text).contains("secret");
        assertThat(List.of(shown.of(stored).source(), shown.of(model).contract().source()))
                .containsOnly(role == AccessRole.SERVICE ? text : FILE);
    }
}
