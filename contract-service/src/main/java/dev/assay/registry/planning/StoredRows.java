package dev.assay.registry.planning;

import dev.assay.api.batches.Preview;
import dev.assay.api.checks.Acceptance;
import dev.assay.api.checks.Check;
import dev.assay.api.registry.Project;
import dev.assay.api.registry.Proposal;
import dev.assay.contracts.model.Contract;
import dev.assay.contracts.model.Dataset;
import dev.assay.contracts.model.ForeignKey;
import dev.assay.core.AssayException;
import dev.assay.core.Fault;
import dev.assay.core.Finding;
import dev.assay.registry.notices.VerdictNotices;
import dev.assay.registry.state.Edit;
import dev.assay.registry.state.Registry;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Refuses a version of a contract under which the stored rows could not be published. */
record StoredRows(Edit edit, Previewer previewer, @Nullable Acceptance accept, List<Finding> findings) {
    private static final int LISTED_REASONS = 5;

    /**
     * @param since the rows that arrived before it may leave; null if none may
     * @param command the one that takes {@code --accept}
     */
    List<Preview> check(Project.File file, Contract contract, @Nullable Instant since, String command) {
        List<Preview> previews = new ArrayList<>();
        for (Dataset dataset : contract.datasets()) {
            try {
                previewer
                        .preview(new Proposal(
                                file.content(), dataset.name(), related(dataset), accept, since, renamedIn(contract)))
                        .ifPresent(preview -> {
                            previews.add(preview);
                            judge(file, contract, preview, command);
                        });
            } catch (AssayException e) {
                if (e.code().fault() != Fault.DATA && e.code().fault() != Fault.CALL) {
                    throw e;
                }
                if (findings.stream().noneMatch(Finding::refuses)) {
                    findings.add(Finding.error(file.path(), 0, e.getMessage()));
                }
            }
        }
        return previews;
    }

    private void judge(Project.File file, Contract contract, Preview preview, String command) {
        List<Check> failed = preview.checks().stream().filter(Check::blocks).toList();
        if (failed.isEmpty()) {
            return;
        }
        List<String> lines = new ArrayList<>();
        lines.add("Under " + contract.version() + " the stored rows of " + preview.table() + " would fail "
                + failed.stream().map(Check::summary).collect(Collectors.joining("; ")) + ".");
        preview.rejections().stream()
                .limit(LISTED_REASONS)
                .map(VerdictNotices::line)
                .forEach(lines::add);
        lines.add("Make the contract fit the rows. If this is meant: " + command
                + failed.stream().map(check -> " --accept " + check.name()).collect(Collectors.joining())
                + " --reason TEXT");
        findings.add(Finding.error(file.path(), 0, String.join("\n  ", lines)));
    }

    private Map<String, String> renamedIn(Contract contract) {
        return edit.registry()
                .version(contract.id(), contract.version())
                .map(stored -> stored.stored().renamed())
                .orElse(Map.of());
    }

    /** The contracts that come into force with this edit, and have a parent or a child of the dataset. */
    private List<String> related(Dataset dataset) {
        Registry registry = edit.registry();
        return registry.majors().stream()
                .filter(major ->
                        refersTo(dataset, major.id().dataset()) || refersTo(registry.datasetOf(major), dataset.name()))
                .map(registry::contractOf)
                .filter(stored -> stored.stored().revision() == edit.revision())
                .map(stored -> stored.stored().source())
                .distinct()
                .toList();
    }

    private static boolean refersTo(Dataset child, String parent) {
        return child.enforcedKeys().stream().map(ForeignKey::parent).anyMatch(parent::equals);
    }
}
