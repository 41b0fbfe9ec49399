package dev.assay.api.registry;

import java.util.List;

/** The files of a project's folder, or some of them. */
public record Project(List<File> files) {
    /** @param path within the project, with forward slashes, such as {@code gold/daily_revenue.sql} */
    public record File(String path, String content) {}
}
