package dev.assay.contracts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.contracts.diff.ContractDiff;
import dev.assay.contracts.model.Setting;
import dev.assay.contracts.read.ContractReading;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class ManualTest {
    @Test
    void theTwoExamplesAreOneCleanContract() throws IOException {
        List<ContractReading> examples = Pattern.compile("(?s)```yaml\n(.*?)```")
                .matcher(page("reference/contract.md"))
                .results()
                .map(block -> Contracts.reading(block.group(1)))
                .toList();
        assertThat(examples)
                .hasSize(2)
                .allSatisfy(example -> assertThat(example.findings()).isEmpty());
        assertThat(ContractDiff.between(
                                examples.get(0).orThrow(), examples.get(1).orThrow())
                        .changes())
                .isEmpty();
    }

    @Test
    void everySettingIsDocumented() throws IOException {
        String manual = page("reference/contract.md") + page("guides/models.md");
        assertThat(Setting.values()).allSatisfy(setting -> assertThat(manual).contains("`" + setting.key() + "`"));
    }

    private static String page(String name) throws IOException {
        return Files.readString(Path.of(System.getProperty("assay.root"), "docs", name));
    }
}
