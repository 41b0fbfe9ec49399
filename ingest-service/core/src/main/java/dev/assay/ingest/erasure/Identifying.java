package dev.assay.ingest.erasure;

import dev.assay.api.privacy.Identifiers;
import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.ColumnType;
import dev.assay.contracts.model.Privacy;
import dev.assay.core.Sha256;
import dev.assay.engine.Eraser;
import dev.assay.formats.values.Misfits;
import dev.assay.formats.values.ValueReader;
import dev.assay.sealing.Sealing;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** Says which of a person's values point to them, and not to a namesake or a neighbour. */
final class Identifying {
    private static final Pattern EMAIL =
            Pattern.compile("[\\p{L}\\p{N}._%+'-]{1,64}@[\\p{L}\\p{N}-]{1,63}(\\.[\\p{L}\\p{N}-]{1,63}){1,8}");

    /** Of a telephone, a passport or an account. */
    private static final Pattern NUMBER =
            Pattern.compile("(?=(\\D*\\d){7})([+(]?[0-9][0-9 ()./-]{8,}|[A-Z]{1,4}[A-Z0-9 -]{7,})");

    /** These have the digits of one, and many people have the same. */
    private static final Pattern DATE_OR_ADDRESS = Pattern.compile(
            "(\\d{4}[-/.]\\d\\d?[-/.]\\d\\d?|\\d\\d?[-/.]\\d\\d?[-/.]\\d{4})( .*)?|\\d+(\\.\\d+)+|\\d{5}-\\d{4}");

    /** Not a word, and not a number. */
    private static final Pattern CODE = Pattern.compile("(?=.*[0-9@])(?=.*\\p{L})\\S{6,}");

    private static final Pattern NAME = Pattern.compile("(?s)(?=.*\\p{L}).{4,}");

    /** A longer text is no name, and would only make every search slow. */
    private static final int LONGEST = 200;

    /** Without its spaces, a shorter number may be an order's. */
    private static final int SHORTEST_BARE_NUMBER = 8;

    private final Identifiers known;
    private final Sealing sealing;
    private final String maskSecret;
    private final Set<String> ids = new TreeSet<>();
    private final Set<String> identifying = new TreeSet<>();
    private final Set<String> personal = new TreeSet<>();

    Identifying(Identifiers known, Sealing sealing, String maskSecret) {
        this.known = known;
        this.sealing = sealing;
        this.maskSecret = maskSecret;
    }

    /** What these cells of the person's own rows add. */
    Identifiers from(List<Eraser.Cell> cells, boolean partial) {
        List<Sealing.Subject> subjects = sealing.subjectsOf(known.kind());
        for (Sealing.Subject subject : subjects) {
            known.ids().stream().flatMap(id -> subject.idIn(id).stream()).forEach(id -> addId(id, subject.column()));
        }
        for (Eraser.Cell cell : cells) {
            Optional<Sealing.Subject> subject = sealing.subjectIn(cell.column());
            if (subject.isEmpty()) {
                add(cell);
            } else if (subject.get().ownsRow() && subjects.contains(subject.get())) {
                subject.get()
                        .idIn(cell.text())
                        .ifPresent(id -> addId(id, subject.get().column()));
            }
        }
        return new Identifiers(
                known.kind(),
                known.salt(),
                List.copyOf(ids),
                subjects.stream().map(subject -> subject.column().name()).toList(),
                List.copyOf(identifying),
                List.copyOf(personal),
                List.of(),
                partial);
    }

    private void addId(String id, Column column) {
        ids.add(id);
        if (column.privacy().mask() == Privacy.Mask.HASH) {
            ids.add(hash(id));
        }
        if (CODE.matcher(id).matches() && !id.matches("\\p{XDigit}{32}")) {
            identifying.add(id);
        }
    }

    private void add(Eraser.Cell cell) {
        List<Column> declared = sealing.declarationsOf(cell.column());
        boolean marked = declared.stream().anyMatch(Column::isPersonal);
        boolean nested = declared.stream()
                .anyMatch(column -> !column.parts().isEmpty() || column.type() == ColumnType.Scalar.JSON);
        boolean text = declared.stream().anyMatch(column -> column.type() == ColumnType.Scalar.TEXT);
        boolean unique = declared.stream().anyMatch(Column::unique);
        for (String value : nested ? Misfits.textsIn(cell.text()) : List.of(ValueReader.unpadded(cell.text()))) {
            if (value.length() > LONGEST) {
                continue;
            }
            // What the contract does not mark may be the number of an order, but an address is somebody's.
            boolean points = EMAIL.matcher(value).matches()
                    || (marked
                            && (text || nested)
                            && NUMBER.matcher(value).matches()
                            && !DATE_OR_ADDRESS.matcher(value).matches())
                    || (marked && unique && CODE.matcher(value).matches());
            if (points || (marked && NAME.matcher(value).matches())) {
                (points ? identifying : personal).add(value);
            }
            if (points
                    && !value.contains("@")
                    && value.replaceAll("[ ()./-]", "").length() > SHORTEST_BARE_NUMBER) {
                identifying.add(value.replaceAll("[ ()./-]", ""));
            }
            if (declared.stream()
                    .flatMap(Column::withParts)
                    .anyMatch(part -> part.privacy().mask() == Privacy.Mask.HASH)) {
                personal.add(hash(value));
            }
        }
    }

    /** As the mask gives it. */
    private String hash(String value) {
        return Sha256.of(maskSecret + value).substring(0, 32);
    }
}
