package dev.assay.sealing;

import dev.assay.contracts.canonical.CanonicalForm;
import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.ColumnType;
import dev.assay.contracts.model.Dataset;
import dev.assay.contracts.model.TableSettings;
import dev.assay.core.ColumnNames;
import dev.assay.core.Json;
import dev.assay.core.Sha256;
import dev.assay.formats.values.SourceColumns;
import dev.assay.formats.values.ValueReader;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a dataset's contracts, of all its majors together, ask to be sealed in bronze.
 *
 * @param personal whether any of them has personal data
 * @param clear the match keys of the columns that they declare as not personal. A column that none declares may be a
 *     personal one under a new name, so it is sealed too.
 * @param majors under their current versions, oldest first
 */
public record Sealing(boolean personal, Set<String> clear, List<Subject> subjects, List<Dataset> majors) {

    private static final Pattern UUID_FORM = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    /** @param ownsRow false where somebody's row only refers to this person, and so loses no more than the cell */
    public record Subject(String kind, Column column, List<String> nullValues, boolean ownsRow) {
        /** One spelling for all those that silver takes for the same id; empty if the cell names nobody. */
        public Optional<String> idIn(@Nullable String cell) {
            if (cell == null || nullValues.contains(cell)) {
                return Optional.empty();
            }
            return Optional.of(spelling(column.input().mapped(cell))).filter(id -> !id.isEmpty());
        }

        private String spelling(String text) {
            String id = ValueReader.unpadded(text);
            if (column.type() == ColumnType.Scalar.TEXT) {
                return UUID_FORM.matcher(id).matches() ? id.toLowerCase(Locale.ROOT) : id;
            }
            // How a batch groups its digits is not known yet.
            String digits = column.type() == ColumnType.Scalar.INTEGER
                            && id.matches("[1-9][0-9]{0,2}([.,' \u00a0\u202f][0-9]{3})+")
                    ? id.replaceAll("[^0-9]", "")
                    : id;
            return ValueReader.of(column).read(digits).orElse(id);
        }
    }

    /** For a dataset with no earlier versions, and no parent with personal data. */
    public static Sealing of(List<Dataset> majors) {
        return of(majors, List.of(), parent -> Optional.empty());
    }

    /** @param versions all that have been in force, oldest first */
    public static Sealing of(
            List<Dataset> majors, List<Dataset> versions, Function<String, Optional<Sealing>> parents) {
        Marks marks = new Marks(majors, versions, parents);
        return new Sealing(marks.anyPersonal(), marks.clear(), marks.subjects(), majors);
    }

    public String dataset() {
        return majors.get(0).name();
    }

    /** How the majors declare a column of bronze; empty if none does. */
    public List<Column> declarationsOf(String column) {
        return majors.stream()
                .flatMap(major -> major.columns().stream())
                .filter(declared -> !SourceColumns.of(declared, List.of(column)).isEmpty())
                .toList();
    }

    public boolean isKey(String column) {
        return majors.stream()
                .flatMap(major -> major.key().stream().flatMap(name -> major.column(name).stream()))
                .anyMatch(key -> !SourceColumns.of(key, List.of(column)).isEmpty());
    }

    public Optional<Subject> subjectIn(String column) {
        return subjects.stream()
                .filter(subject ->
                        !SourceColumns.of(subject.column(), List.of(column)).isEmpty())
                .findFirst();
    }

    public boolean redacts() {
        return majors.stream().anyMatch(major -> major.table().onErase() == TableSettings.OnErase.REDACT);
    }

    public boolean covers(String column) {
        return personal
                && (ColumnNames.isReserved(column)
                        ? column.equals(ColumnNames.RAW)
                        : !clear.contains(ColumnNames.matchKey(column)));
    }

    public List<Subject> subjectsOf(String kind) {
        return subjects.stream()
                .filter(subject -> subject.kind().equalsIgnoreCase(kind))
                .toList();
    }

    /** Changes when rows would be attributed to people in another way. */
    public String attribution() {
        return Sha256.of(Json.write(subjects.stream()
                .map(subject -> List.of(
                        subject.ownsRow() ? subject.kind() : "refers to " + subject.kind(),
                        subject.column().name(),
                        CanonicalForm.CURRENT.type(subject.column().type()),
                        CanonicalForm.input(subject.column().input())))
                .toList()));
    }
}
