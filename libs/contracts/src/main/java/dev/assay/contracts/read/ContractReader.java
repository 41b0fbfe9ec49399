package dev.assay.contracts.read;

import dev.assay.contracts.document.Documents;
import dev.assay.contracts.document.Findings;
import dev.assay.contracts.document.Node;
import dev.assay.contracts.document.SavedText;
import dev.assay.contracts.document.Section;
import dev.assay.contracts.model.Contract;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Reads a contract in either standard, as YAML or JSON. It opens no file and fetches no URL. */
public final class ContractReader {
    private ContractReader() {}

    /** @param file how the findings name the file */
    public static ContractReading read(String file, String text) {
        Findings findings = new Findings(file);
        Submitted submitted = Submitted.of(text);
        Optional<Contract> contract = Documents.parse(submitted.file(), findings)
                .flatMap(document -> asOdcs(document, findings).map(root -> {
                    Section plain = spellOut(root, new Variables(submitted.values(), findings));
                    return root.mapping().equals(document) ? Elements.rewrite(plain, RangeEnds::check) : plain;
                }))
                .map(root -> OdcsContract.read(root, isOfAModel(file), new Enforcement(findings)));
        return new ContractReading(contract.filter(read -> !findings.refuse()), findings.byLine());
    }

    /** For a text from {@link #toStore}. What only a later release refuses has its default. */
    public static Contract readStored(String file, String text) {
        Findings findings = new Findings(file);
        Optional<Contract> contract =
                meant(text, findings).map(root -> OdcsContract.read(root, isOfAModel(file), new Enforcement(findings)));
        return new ContractReading(contract, findings.byLine()).orThrow();
    }

    /** Adds the values of those variables that a contract needs, on its author's side. Any other text stays as it is. */
    public static String withVariables(String text, Map<String, String> environment) {
        if (!text.contains("${")) {
            return text;
        }
        Findings untold = new Findings("");
        Submitted submitted = Submitted.of(text);
        Variables variables = new Variables(environment, untold);
        written(submitted, untold).ifPresent(root -> spellOut(root, variables));
        return variables.used().isEmpty() ? submitted.file() : submitted.with(variables.used());
    }

    /** The file as its author wrote it, without the values of its variables. */
    public static String withoutVariables(String text) {
        return Submitted.of(text).file();
    }

    /**
     * The text of which {@link #readStored} makes what {@link #read} makes of this one. A stored text is spelt out, and has
     * the later settings, only if it ends with its variables, be they none: 0.1.0 took each as written, and its tables
     * were built on that.
     */
    public static String toStore(String text) {
        Findings untold = new Findings("");
        Submitted submitted = Submitted.of(text);
        String marked = submitted.with(submitted.values());
        return meant(marked, untold).equals(meant(submitted.file(), untold)) ? submitted.file() : marked;
    }

    private static Optional<Section> meant(String text, Findings findings) {
        boolean marked = Submitted.of(text).variables().isPresent();
        return stored(text, findings)
                .map(root -> marked ? root : Elements.rewrite(root, CustomProperties::withoutLaterSettings));
    }

    static Optional<Section> stored(String text, Findings findings) {
        Submitted submitted = Submitted.of(text);
        return written(submitted, findings)
                .map(root -> submitted.variables().isPresent()
                        ? spellOut(root, new Variables(submitted.values(), findings))
                        : root);
    }

    private static Optional<Section> written(Submitted submitted, Findings findings) {
        return Documents.parse(submitted.file(), findings).flatMap(document -> asOdcs(document, findings));
    }

    /** Leaves one way to say each thing, and nothing that is meant for another tool. */
    private static Section spellOut(Section root, Variables variables) {
        Section filled = variables.fill(Elements.rewrite(root, CustomProperties::withoutOtherVendors));
        IdReferences ids = new IdReferences(filled);
        return Elements.rewrite(filled, element -> ids.resolve(Vectors.spellOut(DecimalHints.spellOut(element))));
    }

    /** Whether the path is that of a model's own contract, which need not declare columns: its SQL gives them. */
    public static boolean isOfAModel(String file) {
        return file.toLowerCase(Locale.ROOT)
                .matches("(?!contracts/)(.*/)?(silver|gold|platinum)/(?!(.*/)?contracts/).*");
    }

    /** The text of a file in UTF-8, or in UTF-16 or UTF-32 with a byte-order mark; any other is unreadable. */
    public static String decode(byte[] bytes) {
        return SavedText.decode(bytes);
    }

    private static Optional<Section> asOdcs(Node document, Findings findings) {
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
