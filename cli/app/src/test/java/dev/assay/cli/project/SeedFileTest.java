package dev.assay.cli.project;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.api.registry.Project;
import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.ColumnType;
import dev.assay.contracts.model.Dataset;
import dev.assay.contracts.read.ContractReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SeedFileTest {
    @TempDir
    Path folder;

    private Dataset inferred(String csv, Optional<Dataset> earlier) throws IOException {
        Project.File contract = new SeedFile(
                        "codes", "seeds/codes.csv", Files.writeString(folder.resolve("codes.csv"), csv))
                .inferContract(earlier);
        return ContractReader.read(contract.path(), contract.content())
                .orThrow()
                .datasets()
                .get(0);
    }

    @Test
    void anInferredContractLosesNoRow() throws IOException {
        Dataset dataset = inferred("id,name\n1,a\n2,b\n", Optional.empty());

        assertThat(dataset.key()).isEmpty();
        assertThat(dataset.load().rejectBudget()).isZero();
        assertThat(dataset.columns()).noneMatch(Column::required);
        assertThat(dataset.columns().get(0).type()).isEqualTo(ColumnType.Scalar.INTEGER);
        assertThat(inferred("id,name\n", Optional.of(dataset)).columns()).isEqualTo(dataset.columns());
    }

    @Test
    void aMalformedLineOrARowOfTotalsIsRefusedBeforeAnythingIsApplied() {
        assertThatThrownBy(() -> inferred("id,name\n1,a\n2,b,c,d\n", Optional.empty()))
                .hasMessageContainingAll("seeds/codes.csv: error", "too many cells");
        assertThatThrownBy(() -> inferred("name,n\na,1\nb,2\nTotal,3\n", Optional.empty()))
                .hasMessageContaining("a row of totals");
    }

    @ParameterizedTest
    @CsvSource({"seeds/old/A.tsv, a dataset has one seed", "seeds/my list.csv, must be lower-case"})
    void aNameMustBeOneDatasets(String path, String message) {
        Project project = new Project(List.of(new Project.File("seeds/a.csv", ""), new Project.File(path, "")));

        assertThatThrownBy(() -> SeedFile.allIn(project, folder)).hasMessageContaining(message);
    }
}
