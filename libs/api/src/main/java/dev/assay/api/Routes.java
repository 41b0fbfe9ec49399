package dev.assay.api;

import dev.assay.core.Service;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Which service answers which path. */
public final class Routes {
    /** Where the Iceberg REST catalog is. */
    public static final String CATALOG = "/iceberg/";

    private Routes() {}

    /** Decided by the first segment after {@code /v1/}, and for a verification or a trial by its layer. */
    public static Optional<Service> ownerOf(String path) {
        if (path.startsWith(CATALOG)) {
            return Optional.of(Service.QUERY);
        }
        String[] segments = path.split("[/?]", 4);
        if (segments.length < 3 || !segments[1].equals("v1")) {
            return Optional.empty();
        }
        return Optional.ofNullable(
                switch (segments[2]) {
                    case "project",
                            "contracts",
                            "datasets",
                            "models",
                            "consumers",
                            "sources",
                            "directory",
                            "lineage",
                            "history",
                            "served",
                            "build-plans",
                            "rollouts",
                            "environments",
                            "me",
                            "tokens",
                            "audit",
                            "notifications",
                            "slas",
                            "run-reports" -> Service.CONTRACT;
                    case "uploads",
                            "subjects",
                            "keys",
                            "feeds",
                            "batches",
                            "deliveries",
                            "seeds",
                            "events",
                            "positions",
                            "slots",
                            "arrivals",
                            "quarantine" -> Service.INGEST;
                    case "verdicts", "previews", "standings" -> Service.SILVER;
                    case "verifications" ->
                        segments.length < 4 ? null : writerOf(segments[3].split("/", 2)[0]);
                    case "trials" ->
                        segments.length < 4
                                ? Service.QUERY
                                : writerOf(segments[3].split("/", 2)[0]);
                    case "builds", "copies" -> Service.GOLD;

                    case "queries", "diffs", "tables", "freshness", "overview", "sign-ins", "releases" -> Service.QUERY;
                    case "runs", "backlog" -> Service.WORKFLOWS;
                    default -> null;
                });
    }

    private static @Nullable Service writerOf(String layer) {
        return switch (layer) {
            case "bronze" -> Service.INGEST;
            case "silver" -> Service.SILVER;
            case "gold", "platinum" -> Service.GOLD;
            default -> null;
        };
    }
}
