package dev.assay.ingest.app.sources;

import dev.assay.api.sources.Source;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.ingest.sources.folder.DroppedFile;
import java.util.Set;
import org.jdbi.v3.core.Jdbi;

/** What a source has refused as older data. A marker may just be late, so only a touch after a refusal says that it is wanted. */
record Refusals(Jdbi jdbi, Source source) {
    /**
     * Throws, unless the same content was refused before and has been touched since.
     *
     * @param contentId stays the same when {@code toTouch} is touched
     */
    void requireTouched(String name, String contentId, DroppedFile toTouch, LandedFolder newer) {
        String content = "refused:" + contentId;
        String touch = content + ":" + toTouch.id();
        Set<String> known = jdbi.withHandle(handle -> handle.select(
                        "SELECT file_id FROM source_files WHERE source = ? AND dataset = '' AND file_id IN (?, ?)",
                        source.name(),
                        content,
                        touch)
                .mapTo(String.class)
                .set());
        if (!known.equals(Set.of(content))) {
            jdbi.useHandle(handle -> handle.execute(
                    "INSERT INTO source_files VALUES (?, '', ?), (?, '', ?) ON CONFLICT DO NOTHING",
                    source.name(),
                    content,
                    source.name(),
                    touch));
            throw new AssayException(
                    ErrorCode.SOURCE_FAILED,
                    "It comes before %s, which has landed already, so it would put older data over newer. Remove it, or touch %s if its rows are to win."
                            .formatted(
                                    newer.name().equals(name) ? "another version of it" : newer.name(),
                                    toTouch.name()));
        }
    }
}
