package dev.assay.contracts.read;

import dev.assay.contracts.document.Node;
import dev.assay.contracts.document.Section;
import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.ColumnType;
import dev.assay.contracts.model.PartitionTerm;
import dev.assay.contracts.model.PartitionTerm.Transform;
import dev.assay.contracts.model.Setting;
import dev.assay.core.ColumnNames;
import dev.assay.core.Labelled;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads and checks {@code partitionBy}. */
record PartitionTerms(Section settings, List<Column> columns, List<String> key) {
    private static final String KEY = Setting.PARTITION_BY.key();
    private static final Pattern CALL = Pattern.compile("(?i)(\\w+?)s?\\s*\\(\\s*(?:([0-9]{1,9})\\s*,)?(.+)\\)");
    private static final Pattern CUT_AT_ITS_COMMA = Pattern.compile("\\w+\\s*\\([^)]*");

    /** A column that ODCS's own flag marks, and the flag's line. */
    record Flagged(String column, int line) {}

    /** @param flagged counts only where there is no {@code partitionBy} */
    List<PartitionTerm> read(List<Flagged> flagged) {
        List<PartitionTerm> terms = new ArrayList<>();
        List<String> entries = entries();
        entries.forEach(entry -> parse(entry).ifPresent(term -> add(term, settings.line(KEY), terms)));
        if (entries.isEmpty()) {
            flagged.forEach(flag -> add(new PartitionTerm(Transform.IDENTITY, 0, flag.column()), flag.line(), terms));
        }
        return List.copyOf(terms);
    }

    /** YAML reads {@code [bucket(4, id)]} as two entries. */
    private List<String> entries() {
        List<String> entries = new ArrayList<>();
        for (Node.Scalar piece : settings.scalars(KEY)) {
            int last = entries.size() - 1;
            if (last >= 0 && CUT_AT_ITS_COMMA.matcher(entries.get(last)).matches() && !isColumn(entries.get(last))) {
                entries.set(last, entries.get(last) + ", " + piece.text().strip());
            } else {
                entries.add(piece.text().strip());
            }
        }
        return entries;
    }

    private Optional<PartitionTerm> parse(String written) {
        if (isColumn(written) || !written.matches("(?s).*[(,].*")) {
            return term(Transform.IDENTITY, 0, written);
        }
        Matcher call = CALL.matcher(written);
        Optional<Transform> transform =
                call.matches() ? Labelled.find(Transform.class, call.group(1)) : Optional.empty();
        int width = transform.isEmpty() || call.group(2) == null ? 0 : Integer.parseInt(call.group(2));
        if (transform.isEmpty() || (transform.get().hasWidth() ? width == 0 : call.group(2) != null)) {
            settings.error(
                    KEY,
                    KEY + " cannot take \"" + written + "\". Give a list, of columns or of year(c), month(c), day(c),"
                            + " hour(c), bucket(N, c) and truncate(N, c), with N from 1.");
            return Optional.empty();
        }
        return term(transform.get(), width, call.group(3).strip());
    }

    private Optional<PartitionTerm> term(Transform transform, int width, String name) {
        return Names.column(name, columns, settings, KEY)
                .map(column -> new PartitionTerm(transform, width, column.name()));
    }

    private void add(PartitionTerm term, int line, List<PartitionTerm> terms) {
        Column partitioned = columns.stream()
                .filter(column -> column.name().equals(term.column()))
                .findFirst()
                .orElseThrow();
        ColumnType type = partitioned.type();
        // Where the SQL gives the type, `apply` holds the term against that.
        if (!partitioned.untyped() && !term.fits(type)) {
            settings.findings().error(line, term.misfit(type.label()));
        } else if (!partitioned.untyped() && term.transform() == Transform.IDENTITY) {
            coarser(term.column(), type)
                    .ifPresent(better -> settings.findings()
                            .warn(
                                    line,
                                    "%s %s may make a partition, and so a file, for every row. Consider %s."
                                            .formatted(KEY, term, better)));
        }
        terms.stream()
                .filter(other -> other.column().equals(term.column()))
                .filter(other -> other.transform() == term.transform()
                        || (other.transform().isOfTime() && term.transform().isOfTime()))
                .findFirst()
                .ifPresent(other ->
                        settings.findings().error(line, KEY + " has both " + other + " and " + term + ". Keep one."));
        terms.add(term);
    }

    /** A key that is a date is the usual shape of a daily report, and has few values. */
    private Optional<PartitionTerm> coarser(String column, ColumnType type) {
        if (type == ColumnType.Scalar.TIMESTAMP || type == ColumnType.Scalar.LOCAL_TIMESTAMP) {
            return Optional.of(new PartitionTerm(Transform.DAY, 0, column));
        }
        return key.equals(List.of(column)) && type != ColumnType.Scalar.DATE
                ? Optional.of(new PartitionTerm(Transform.BUCKET, 16, column))
                : Optional.empty();
    }

    private boolean isColumn(String written) {
        return columns.stream()
                .anyMatch(column -> ColumnNames.matchKey(column.name()).equals(ColumnNames.matchKey(written)));
    }
}
