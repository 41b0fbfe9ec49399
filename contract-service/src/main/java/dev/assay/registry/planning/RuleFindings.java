package dev.assay.registry.planning;

import dev.assay.contracts.model.Dataset;
import dev.assay.contracts.read.ContractLines;
import dev.assay.core.Finding;
import dev.assay.quality.TableRules;
import java.util.List;

/** Places the rules that cannot run in their contract's file. */
final class RuleFindings {
    private RuleFindings() {}

    static List<Finding> of(String file, String source, Dataset dataset, List<TableRules.Defect> defects) {
        return defects.stream()
                .map(defect -> Finding.error(
                        file,
                        ContractLines.of(source, dataset.name())
                                .ofRule(defect.rule().column(), defect.rule().rule()),
                        "The rule " + defect.rule().name() + " cannot run: " + defect.cause()))
                .toList();
    }
}
