package dev.assay.cli.contract;

import dev.assay.cli.shell.Shell;
import dev.assay.cli.shell.UserFiles;
import dev.assay.contracts.read.ContractReader;
import dev.assay.contracts.read.ContractReading;
import java.nio.file.Path;

final class ContractFiles {
    private ContractFiles() {}

    static ContractReading read(Shell shell, Path file) {
        return ContractReader.read(
                file.toString(), ContractReader.withVariables(UserFiles.text(file), shell.environment()));
    }
}
