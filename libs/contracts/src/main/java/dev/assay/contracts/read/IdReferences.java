package dev.assay.contracts.read;

import dev.assay.contracts.document.Node;
import dev.assay.contracts.document.Section;
import dev.assay.core.ColumnNames;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Puts names for the ids in references such as {@code schema/customers_tbl/properties/cust_pk}. */
record IdReferences(Section root) {

    Section resolve(Section element) {
        return element.withEach(
                "relationships",
                item -> item instanceof Node.Mapping relationship
                        ? resolveEnds(new Section(relationship, element.findings()))
                        : item);
    }

    /** A dataset finds its own columns by their ids, so {@code from} only loses its anchor. */
    private Node resolveEnds(Section relationship) {
        return relationship
                .withEach("from", inText(written -> written.replaceFirst("^#(?=/?schema/)", "")))
                .withEach("to", inText(this::byNames))
                .mapping();
    }

    private static UnaryOperator<Node> inText(UnaryOperator<String> change) {
        return node -> node instanceof Node.Scalar text
                ? new Node.Scalar(change.apply(text.text()), text.plain(), text.line())
                : node;
    }

    /** A step that is nobody's id is taken for a name, which may be that of a dataset in another contract. */
    private String byNames(String written) {
        if (!written.matches("#?/?schema/[^#]+")) {
            return written;
        }
        List<String> names = new ArrayList<>();
        List<Section> candidates = root.sections("schema");
        for (String step : written.replaceFirst("^#?/?schema/", "").split("/properties/", -1)) {
            Optional<Section> found = having(candidates, "id", step);
            String name = found.flatMap(element -> element.trimmed("name")).orElse(step);
            candidates = (found.isPresent() ? found : having(candidates, "name", step))
                    .map(element -> element.sections("properties"))
                    .orElse(List.of());
            names.add(names.isEmpty() && found.isPresent() ? Names.tableName(name) : ColumnNames.trim(name));
        }
        return "schema/" + String.join("/properties/", names);
    }

    private static Optional<Section> having(List<Section> elements, String key, String value) {
        return elements.stream()
                .filter(element -> element.trimmed(key).filter(value::equals).isPresent())
                .findFirst();
    }
}
