package dev.assay.project;

import dev.assay.api.registry.Project;
import dev.assay.contracts.document.Documents;
import dev.assay.contracts.document.Findings;
import dev.assay.contracts.document.Node;
import dev.assay.contracts.document.Section;
import dev.assay.core.Json;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** The project's assay.yaml. */
public final class SettingsFile {
    private static final Set<String> NEVER_SELECTED = Set.of("sources", "consumers");

    private final StringBuilder text = new StringBuilder();
    private int line = 1;

    private SettingsFile() {}

    /** But for comments. */
    public static boolean isEmpty(Project.File file) {
        return file.content()
                .lines()
                .allMatch(line -> line.isBlank() || line.strip().startsWith("#"));
    }

    /** A key under {@code models}, as the start of its models' paths in lower case. */
    public static String folderOf(String key) {
        return key.strip().toLowerCase(Locale.ROOT).replaceAll("^\\./|/+$", "") + "/";
    }

    /** Empty if it has nothing but comments, or is refused. */
    static Optional<Section> read(Project.File file, Findings findings) {
        if (isEmpty(file)) {
            return Optional.empty();
        }
        return Documents.parse(file.content(), findings)
                .filter(Node.Mapping.class::isInstance)
                .map(root -> new Section((Node.Mapping) root, findings));
    }

    /** With only what bears on models. Each value stays on its line, for the errors about it.
     *
     * @param isLeftOut whether a folder has files, and none that is selected
     */
    static Project.File forSelection(Project.File file, Predicate<String> isLeftOut) {
        return read(file, new Findings(file.path()))
                .map(root -> {
                    Map<String, Node.Entry> kept =
                            new LinkedHashMap<>(root.mapping().entries());
                    kept.keySet().removeAll(NEVER_SELECTED);
                    if (root.node("models").orElse(null) instanceof Node.Mapping all) {
                        Map<String, Node.Entry> folders = new LinkedHashMap<>(all.entries());
                        folders.keySet().removeIf(isLeftOut);
                        kept.put("models", new Node.Entry(new Node.Mapping(folders, all.line()), root.line("models")));
                    }
                    SettingsFile copy = new SettingsFile();
                    copy.write(new Node.Mapping(kept, 1));
                    return new Project.File(file.path(), "--- " + copy.text);
                })
                .orElse(file);
    }

    private void write(Node node) {
        moveTo(node.line());
        if (node instanceof Node.Scalar scalar) {
            boolean bare = scalar.plain() && scalar.text().matches("[-+]?[\\w.][\\w.+-]*");
            text.append(bare ? scalar.text() : scalar.isNull() ? "~" : Json.write(scalar.text()));
        } else if (node instanceof Node.Sequence list) {
            text.append('[');
            list.items().forEach(item -> {
                write(item);
                text.append(", ");
            });
            text.append(']');
        } else {
            text.append('{');
            ((Node.Mapping) node).entries().forEach((key, entry) -> {
                moveTo(entry.line());
                text.append(Json.write(key)).append(": ");
                write(entry.value());
                text.append(", ");
            });
            text.append('}');
        }
    }

    private void moveTo(int wanted) {
        for (; line < wanted; line++) {
            text.append("\n ");
        }
    }
}
