package dev.assay.contracts.read;

import dev.assay.contracts.document.Node;
import dev.assay.contracts.document.Section;
import dev.assay.contracts.model.Contract;
import dev.assay.contracts.model.Contract.Status;
import dev.assay.contracts.model.Dataset;
import dev.assay.contracts.model.Setting;
import dev.assay.contracts.model.Span;
import dev.assay.contracts.model.Version;
import dev.assay.contracts.model.Wording;
import dev.assay.core.Labelled;
import dev.assay.core.Suggestions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** Reads the top of an ODCS document. After an error it goes on with a stand-in, and the result is thrown away. */
final class OdcsContract {
    private static final int MAX_ID_LENGTH = 255;

    private OdcsContract() {}

    static Contract read(Section root, boolean ofAModel, Enforcement enforcement) {
        OdcsKeys.CONTRACT.check(root);
        checkStandard(root);
        Section settings = CustomProperties.settings(root, Setting.Level.CONTRACT, enforcement);
        Section terms = OdcsKeys.TERMS.check(root.section("terms"));
        boolean prose = root.node("description").orElse(null) instanceof Node.Scalar;
        Section about = prose ? root : OdcsKeys.DESCRIPTION.check(root.section("description"));
        Version version = root.required("version", "1.0.0")
                .flatMap(given ->
                        root.parsed("version", "three numbers such as 1.2.0", text -> Version.tryParse(text.strip())))
                .orElse(new Version(0, 0, 0));
        List<Dataset> datasets = datasets(root, version, ofAModel, enforcement);
        Contract contract = new Contract(
                id(root),
                version,
                Names.domain(root),
                datasets,
                status(root, enforcement),
                Owners.read(root),
                noticePeriod(settings, terms),
                settings.isOn(Setting.CONSUMER_REVIEW.key()),
                ServiceLevels.read(root, datasets, enforcement),
                new Wording(
                        root.trimmed("name").orElse(null),
                        about.trimmed(prose ? "description" : "purpose").orElse(null),
                        null,
                        root.texts("tags"),
                        false),
                new Contract.Terms(
                        about.trimmed("usage").or(() -> terms.trimmed("usage")).orElse(null),
                        about.trimmed("limitations")
                                .or(() -> terms.trimmed("limitations"))
                                .orElse(null)));

        return contract;
    }

    static Wording wording(Section element, Optional<String> classification) {
        return new Wording(
                element.trimmed("businessName").orElse(null),
                element.trimmed("description").orElse(null),
                classification.orElse(null),
                element.texts("tags"),
                element.isOn("deprecated"));
    }

    private static void checkStandard(Section root) {
        root.word("kind", List.of("DataContract"));
        root.required("apiVersion", "v3.1.0")
                .filter(version -> !version.matches("v?3\\.[0-2](\\.[0-9]+)?"))
                .ifPresent(version -> root.error(
                        "apiVersion",
                        "Assay reads ODCS v3.0 to v3.2, not " + version
                                + ". The contract's own version goes under `version`."));
    }

    private static String id(Section root) {
        String id = root.required("id", "orders").orElse("");
        if (id.length() > MAX_ID_LENGTH || id.chars().anyMatch(Character::isISOControl)) {
            root.error("id", "id must be one line of at most " + MAX_ID_LENGTH + " characters.");
        }
        return id;
    }

    private static List<Dataset> datasets(Section root, Version version, boolean ofAModel, Enforcement enforcement) {
        List<Dataset> datasets = new ArrayList<>();
        Set<String> names = new HashSet<>();
        for (Section object : root.sections("schema")) {
            String name = Names.dataset(object, version);
            if (!name.isEmpty() && !names.add(name)) {
                object.error("name", "There are two datasets named " + name + ". Rename one.");
            }
            Dataset dataset = OdcsDataset.read(object, name, ofAModel, enforcement);
            if (dataset.columns().isEmpty() && !ofAModel) {
                object.warn("name", name + " declares no columns, so it gets no table.");
            } else {
                datasets.add(dataset);
            }
        }
        if (names.isEmpty()) {
            root.warn("schema", "The contract describes no dataset, so nothing can be loaded under it.");
        }
        return List.copyOf(datasets);
    }

    private static Status status(Section root, Enforcement enforcement) {
        String word = root.trimmed("status").orElse("active").toLowerCase(Locale.ROOT);
        Status status = switch (word) {
            case "development", "in development" -> Status.PROPOSED;
            case "production" -> Status.ACTIVE;
            default ->
                Labelled.find(Status.class, word).orElseGet(() -> {
                    List<String> known =
                            Arrays.stream(Status.values()).map(Status::label).toList();
                    Suggestions.closest(word, known)
                            .ifPresentOrElse(
                                    meant -> root.error(
                                            "status", word + " is not a status. Did you mean " + meant + "?"),
                                    () -> root.warn(
                                            "status",
                                            word + " is not one of " + String.join(", ", known)
                                                    + ", and is taken as active."));
                    return Status.ACTIVE;
                });
        };
        if (status == Status.DEPRECATED || status == Status.RETIRED) {
            enforcement.declared(Enforcement.Gap.LIFECYCLE, root.line("status"), "status " + word);
        }
        return status;
    }

    private static Span noticePeriod(Section settings, Section terms) {
        String key = Setting.NOTICE_PERIOD.key();
        Optional<Span> set = settings.parsed(key, "a length of time " + Span.FORMS, Span::tryParse);
        Optional<Span> agreed = terms.parsed(key, "a length of time " + Span.FORMS, Span::tryParse);
        if (set.isPresent() && agreed.isPresent() && !set.equals(agreed)) {
            settings.error(key, key + " is " + set.get() + " here and " + agreed.get() + " under terms. Keep one.");
        }
        return set.or(() -> agreed).orElse(Contract.DEFAULT_NOTICE);
    }
}
