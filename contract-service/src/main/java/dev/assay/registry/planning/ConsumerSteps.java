package dev.assay.registry.planning;

import dev.assay.api.registry.Consumer;
import dev.assay.api.registry.Plan;
import dev.assay.api.registry.Plan.Action;
import dev.assay.api.registry.Project;
import dev.assay.api.registry.TableDirectory;
import dev.assay.contracts.document.Documents;
import dev.assay.contracts.document.Findings;
import dev.assay.contracts.document.Node;
import dev.assay.contracts.document.Section;
import dev.assay.core.AssayException;
import dev.assay.core.Finding;
import dev.assay.core.TableName;
import dev.assay.notifications.Targets;
import dev.assay.project.SettingsFile;
import dev.assay.registry.state.Edit;
import dev.assay.sources.settings.Keys;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Reads the consumers of assay.yaml into the edit. */
final class ConsumerSteps {
    private static final List<String> SETTINGS = List.of("consumers", "sources", "models", "vars", "environments");
    private static final List<String> FIELDS = List.of("name", "reads", "notify");

    private final Edit edit;
    private final Targets targets;
    private final List<Plan.Step> steps = new ArrayList<>();
    private final List<Mention> mentions = new ArrayList<>();

    private record Mention(TableName table, String file, int line) {}

    ConsumerSteps(Edit edit, Targets targets) {
        this.edit = edit;
        this.targets = targets;
    }

    List<Plan.Step> steps() {
        return steps;
    }

    List<Finding> add(Project.File file, SourceSteps sources, FolderSettings folders) {
        if (SettingsFile.isEmpty(file)) {
            return List.of();
        }
        Findings findings = new Findings(file.path());
        Documents.parse(file.content(), findings).ifPresent(document -> {
            if (document instanceof Node.Mapping mapping) {
                Section root = new Section(mapping, findings);
                read(root, file.path());
                sources.add(root, file.path());
                folders.add(root, edit.registry());
            } else {
                findings.error(document.line(), "It must be a mapping, with keys such as `consumers:`.");
            }
        });
        return findings.byLine();
    }

    /** To be called once the project's contracts are in the edit too. */
    List<Finding> check() {
        TableDirectory directory = edit.graph().directory();
        List<Finding> unknown = new ArrayList<>();
        for (Mention mention : mentions) {
            try {
                directory.resolve(mention.table());
            } catch (AssayException e) {
                unknown.add(Finding.error(mention.file(), mention.line(), e.getMessage()));
            }
        }
        return unknown;
    }

    private void read(Section root, String file) {
        Keys.refuseUnknown(root, SETTINGS);
        for (Section section : root.sections("consumers")) {
            Keys.refuseUnknown(section, FIELDS);
            List<TableName> reads = section.scalars("reads").stream()
                    .flatMap(name -> table(name, file, section.findings()).stream())
                    .toList();
            if (section.texts("reads").isEmpty()) {
                section.error("reads", "Say what the consumer reads, as in `reads: [silver.orders]`.");
            }
            for (Node.Scalar target : section.scalars("notify")) {
                targets.malformed(target.text())
                        .ifPresentOrElse(
                                why -> section.findings().error(target.line(), why),
                                () -> targets.undeliverable(target.text())
                                        .ifPresent(why -> section.findings().warn(target.line(), why)));
            }
            section.required("name", "finance")
                    .ifPresent(name -> put(new Consumer(name, reads, section.texts("notify")), section));
        }
    }

    private void put(Consumer consumer, Section section) {
        if (!consumer.name().matches("[^\\p{Cntrl}/]{1,100}")) {
            section.error("name", "A consumer's name has at most 100 characters, on one line and with no slash.");
        }
        if (steps.stream().anyMatch(step -> step.name().equals(consumer.name()))) {
            section.error("name", consumer.name() + " is declared twice. List all that it reads in one entry.");
        }
        Action action = edit.registry()
                .consumer(consumer.name())
                .map(old -> old.equals(consumer) ? Action.UNCHANGED : Action.UPDATE)
                .orElse(Action.CREATE);
        if (action != Action.UNCHANGED) {
            edit.put(consumer);
            edit.log(consumer.name(), action == Action.CREATE ? "created" : "changed", "reads " + consumer.reads());
        }
        steps.add(new Plan.Step(consumer.name(), action));
    }

    private Optional<TableName> table(Node.Scalar written, String file, Findings findings) {
        try {
            TableName name = TableName.parse(written.text());
            mentions.add(new Mention(name, file, written.line()));
            return Optional.of(name);
        } catch (AssayException e) {
            findings.error(written.line(), e.getMessage());
            return Optional.empty();
        }
    }
}
