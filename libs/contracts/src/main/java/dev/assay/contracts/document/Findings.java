package dev.assay.contracts.document;

import dev.assay.core.Finding;
import dev.assay.core.Finding.Severity;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Collects what there is to say about one file, so that its author hears everything at once. */
public final class Findings {
    private final String file;
    private final Set<Finding> found = new LinkedHashSet<>();

    public Findings(String file) {
        this.file = file;
    }

    public void error(int line, String message) {
        add(Severity.ERROR, line, message);
    }

    public void warn(int line, String message) {
        add(Severity.WARNING, line, message);
    }

    public void add(Severity severity, int line, String message) {
        found.add(new Finding(severity, file, line, Printable.of(message)));
    }

    public boolean refuse() {
        return found.stream().anyMatch(Finding::refuses);
    }

    public List<Finding> byLine() {
        return found.stream().sorted(Comparator.comparingInt(Finding::line)).toList();
    }
}
