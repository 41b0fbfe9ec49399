package dev.assay.cli.reading;

import static dev.assay.cli.shell.Terminal.count;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.assay.api.query.PublishedVersion;
import dev.assay.api.query.TableDescription;
import dev.assay.api.registry.DatasetMajor;
import dev.assay.api.serving.ServedCopy;
import dev.assay.cli.runs.RunText;
import dev.assay.cli.shell.Terminal;
import dev.assay.cli.shell.TextTable;
import dev.assay.client.ApiClient;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Layer;
import dev.assay.core.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A table as {@code describe} shows it: with its newest versions, and its copies in PostgreSQL. */
record TableLife(
        @JsonUnwrapped TableDescription description,
        List<PublishedVersion> versions,
        boolean moreVersions,
        List<ServedCopy> copies,
        @Nullable Long staleKeys) {

    static TableLife of(TableDescription table, int versions, ApiClient api, Terminal terminal) {
        if (versions < 1) {
            throw new AssayException(ErrorCode.BAD_REQUEST, "--versions must be 1 or more.");
        }
        List<PublishedVersion> fetched = api.tables().versions(table.table(), versions + 1L);
        return new TableLife(
                table,
                fetched.stream().limit(versions).toList(),
                fetched.size() > versions,
                copies(table, api, terminal),
                staleKeys(table, api, terminal));
    }

    List<String> lines() {
        List<String> lines = new ArrayList<>();
        if (staleKeys != null && staleKeys > 0) {
            lines.add("");
            lines.add(RunText.staleKeys(staleKeys) + ". See them: assay rejects "
                    + description.table().stem() + "@"
                    + description.table().major().orElseThrow());
        }
        if (!versions.isEmpty()) {
            TextTable text = new TextTable(Set.of(0, 2)).add("version", "published", "rows", "");
            // With its milliseconds, so that a time given to --as-of finds this version and not the one before.
            versions.forEach(
                    each -> text.add(each.version(), each.publishedAt().toString(), count(each.rows()), origin(each)));
            lines.add("");
            lines.addAll(text.lines());
        }
        if (moreVersions) {
            lines.add("--versions N shows older ones.");
        }
        if (description.held()) {
            lines.add("It is held at its rollback until an `assay apply` that does not only change other tables.");
        }
        if (!copies.isEmpty()) {
            lines.add("");
        }
        copies.forEach(copy -> lines.add(
                copy.state() == ServedCopy.State.CURRENT
                        ? copy.name() + " in PostgreSQL has version " + copy.version() + "."
                        : copy.trouble()));
        return lines;
    }

    private static String origin(PublishedVersion version) {
        PublishedVersion.Restored rollback = version.rollback();
        if (rollback == null) {
            return version.batchId() == null ? "" : "batch " + version.batchId();
        }
        return "rollback to " + rollback.to() + ", run " + rollback.runId()
                + (rollback.reason() == null ? "" : ": " + rollback.reason());
    }

    /** Null for a table that is no dataset's. */
    private static @Nullable Long staleKeys(TableDescription table, ApiClient api, Terminal terminal) {
        TableName name = table.table();
        if (name.layer() != Layer.SILVER || name.major().isEmpty()) {
            return null;
        }
        try {
            return api.silver()
                    .keyCounts(new DatasetMajor(name.stem(), name.major().orElseThrow()))
                    .staleKeys();
        } catch (AssayException e) {
            if (e.code() != ErrorCode.UNKNOWN_DATASET) {
                terminal.note("Its keys in quarantine are not counted: " + e.getMessage());
            }
            return null;
        }
    }

    private static List<ServedCopy> copies(TableDescription table, ApiClient api, Terminal terminal) {
        if (table.table().layer() != Layer.GOLD && table.table().layer() != Layer.PLATINUM) {
            return List.of();
        }
        try {
            return api.tables().copies().stream()
                    .filter(copy ->
                            copy.name().equals(table.table()) || copy.name().equals(table.alias()))
                    .toList();
        } catch (AssayException e) {
            if (e.code() != ErrorCode.UNREACHABLE) {
                throw e;
            }
            terminal.note("Its copy in PostgreSQL is left out: " + e.getMessage());
            return List.of();
        }
    }
}
