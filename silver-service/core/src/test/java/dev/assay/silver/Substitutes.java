package dev.assay.silver;

import dev.assay.api.batches.BronzeBatch;
import dev.assay.api.batches.Substitution;
import dev.assay.api.batches.Substitution.Kind;
import dev.assay.api.batches.Verdict;
import dev.assay.api.runs.Settling;
import dev.assay.contracts.model.Dataset;
import dev.assay.core.Cancellation;
import dev.assay.core.TableName;
import dev.assay.engine.Places;
import dev.assay.ingest.bronze.AmendmentFile;
import dev.assay.ingest.bronze.BronzeTables;
import dev.assay.ingest.bronze.RejectsSheet;
import dev.assay.ingest.corrections.Amendments;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** Lands the batches that take another's place in a {@link TestLake}, as ingest-service does. */
public record Substitutes(TestLake lake) {

    /** @param verdicts one for each batch that was amended */
    public record Settled(Settling counts, List<Verdict> verdicts) {
        public Verdict verdict() {
            return verdicts.get(0);
        }
    }

    public BronzeBatch landInPlaceOf(long batchId, Kind kind, String file, Long... resends) {
        return land(batchId, kind, file.getBytes(StandardCharsets.UTF_8), List.of(resends));
    }

    public Verdict replace(long batchId, String file, Long... resends) {
        return lake.promote(landInPlaceOf(batchId, Kind.REPLACEMENT, file, resends));
    }

    public Settled fix(String sheet) {
        return fix(sheet.getBytes(StandardCharsets.UTF_8), false);
    }

    public Settled fix(byte[] sheet, boolean exact) {
        return settle(corrections(sheet, exact), Kind.CORRECTIONS);
    }

    /** For another major to promote too, or for later. */
    public BronzeBatch landFix(String sheet) {
        return land(corrections(sheet.getBytes(StandardCharsets.UTF_8), false), Kind.CORRECTIONS)
                .get(0);
    }

    public Settled dismiss(long batchId, Long... rows) {
        return settle(amendments().dismiss(batchId, List.of(rows)), Kind.DISMISSALS);
    }

    private Amendments corrections(byte[] sheet, boolean exact) {
        Path scratch = lake.settings.scratch();
        try {
            BronzeTables.Original file =
                    new BronzeTables.Original("fixed.csv", Files.write(scratch.resolve("fixed"), sheet));
            Dataset dataset = lake.major.dataset();
            return amendments()
                    .correct(
                            RejectsSheet.read(file, dataset, lake.engine, scratch, new Cancellation()),
                            List.of(dataset),
                            exact ? Amendments.Reading.EXACT : Amendments.Reading.FROM_SPREADSHEET);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Amendments amendments() {
        return new Amendments(
                lake.engine.rejects(new Cancellation()),
                lake.lake.get(bronze()),
                batchId -> Quarantines.held(lake.lake, lake.engine, List.of(lake.major), batchId));
    }

    private Settled settle(Amendments amendments, Kind kind) {
        return new Settled(
                amendments.counts(),
                land(amendments, kind).stream().map(lake::promote).toList());
    }

    private List<BronzeBatch> land(Amendments amendments, Kind kind) {
        List<BronzeBatch> batches = new ArrayList<>();
        amendments.byBase().forEach((base, lines) -> {
            ByteArrayOutputStream file = new ByteArrayOutputStream();
            try {
                AmendmentFile.write(lines, file);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            batches.add(land(base, kind, file.toByteArray(), List.of()));
        });
        return batches;
    }

    private BronzeBatch land(long of, Kind kind, byte[] file, List<Long> resends) {
        BronzeTables.Landed plain = lake.landed(List.of(file));
        long place = Places.of(lake.lake.find(bronze())).placeOf(of);
        // The lake's batches come a second apart.
        Instant placedAt = plain.landedAt().minusSeconds(plain.batchId() - place);
        return lake.append(new BronzeTables.Landed(
                plain.batchId(),
                plain.idempotencyKey(),
                plain.landedAt(),
                plain.files(),
                plain.feed(),
                new Substitution(kind, of, place, placedAt, resends, "ann", null)));
    }

    private TableName bronze() {
        return TableName.bronze(lake.major.dataset().name());
    }
}
