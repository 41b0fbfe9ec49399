package dev.assay.contracts.read;

import dev.assay.contracts.document.Documents;
import dev.assay.contracts.document.Findings;
import dev.assay.contracts.document.Node;
import dev.assay.contracts.document.SavedText;
import dev.assay.contracts.document.Section;
import dev.assay.contracts.model.Contract;
import java.util.Locale;
import java.util.Optional;

/** Reads a contract in either standard, as YAML or JSON. It opens no file and fetches no URL. */
public final class ContractReader {
    private ContractReader() {}

    /** @param file how the findings name the file */
    public static ContractReading read(String file, String text) {
        Findings findings = new Findings(file);

        Optional<Contract> contract = read(file, text, findings);
        return new ContractReading(contract.filter(read -> !findings.refuse()), findings.byLine());
    }

    /** For a contract that the registry has accepted. What only a later release refuses has its default. */
    public static Contract readStored(String file, String text) {
        Findings findings = new Findings(file);
        return new ContractReading(read(file, text, findings), findings.byLine()).orThrow();
    }

    private static Optional<Contract> read(String file, String text, Findings findings) {
        Enforcement enforcement = new Enforcement(findings);
        return Documents.parse(text, findings)
                .flatMap(root -> asOdcs(root, findings))
                .map(root -> OdcsContract.read(root, isOfAModel(file), enforcement));
    }

    /** Whether the path is that of a model's own contract, which need not declare columns: its SQL gives them. */
    public static boolean isOfAModel(String file) {
        return file.toLowerCase(Locale.ROOT)
                .matches("(?!contracts/)(.*/)?(silver|gold|platinum)/(?!(.*/)?contracts/).*");
    }

    /** The text of a file in UTF-8, UTF-16 or UTF-32, with or without a byte order mark; any other is unreadable. */
    public static String decode(byte[] bytes) {
        return SavedText.decode(bytes);
    }

    static Optional<Section> asOdcs(Node document, Findings findings) {
        if (document instanceof Node.Mapping mapping) {
            Section root = new Section(mapping, findings);
            if (root.has("dataContractSpecification") || root.has("models")) {
                return Optional.of(DcsContract.asOdcs(root));
            }
            if (root.has("apiVersion") || root.has("kind") || root.has("schema")) {
                return Optional.of(root);
            }
        }
        findings.error(
                document.line(),
                "This is not a data contract. One starts with `apiVersion: v3.1.0` (ODCS) or `dataContractSpecification: 1.2.1`.");
        return Optional.empty();
    }
}
