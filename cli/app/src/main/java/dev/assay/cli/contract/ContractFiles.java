package dev.assay.cli.contract;

import dev.assay.cli.shell.UserFiles;
import dev.assay.contracts.read.ContractReader;
import dev.assay.contracts.read.ContractReading;
import java.nio.file.Path;

final class ContractFiles {
    private ContractFiles() {}

    static ContractReading read(Path file) {
        return ContractReader.read(file.toString(), UserFiles.text(file));
    }
}
