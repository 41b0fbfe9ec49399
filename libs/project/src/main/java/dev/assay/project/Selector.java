package dev.assay.project;

import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Suggestions;
import dev.assay.project.ProjectGraph.Member;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads dbt's syntax for choosing models: spaces for a union, commas for an intersection, and + and @ for relatives. */
record Selector(ProjectGraph graph) {
    private static final Pattern TERM = Pattern.compile(
            "(?:(?<at>@)|(?<up>[0-9]{0,4})\\+)?(?:(?<method>[a-z_.]+):)?(?<value>[^+@]+)(?:\\+(?<down>[0-9]{0,4}))?");

    /** @throws AssayException if any part of it is malformed or matches nothing */
    Set<Member> select(String selector) {
        Set<Member> union = new LinkedHashSet<>();
        for (String part : selector.strip().split("\\s+", -1)) {
            Set<Member> common = new LinkedHashSet<>(graph.members());
            for (String term : part.split(",", -1)) {
                common.retainAll(term(term));
            }
            if (common.isEmpty()) {
                throw refusal("Nothing matches all of " + part + ". A comma means both; for either, use a space.");
            }
            union.addAll(common);
        }
        return union;
    }

    private Set<Member> term(String term) {
        Matcher parts = TERM.matcher(term);
        if (!parts.matches() || (parts.group("at") != null && parts.group("down") != null)) {
            throw refusal(
                    "\"" + term
                            + "\" is no selector. Write one such as orders, +orders, orders+1, @orders, gold/finance or tag:daily.");
        }
        Set<Member> named = matching(Objects.requireNonNullElse(parts.group("method"), ""), parts.group("value"));
        if (parts.group("at") != null) {
            return reach(reach(named, "", member -> member.children), "", member -> member.parents);
        }
        Set<Member> all = reach(named, parts.group("up"), member -> member.parents);
        all.addAll(reach(named, parts.group("down"), member -> member.children));
        return all;
    }

    private Set<Member> matching(String method, String value) {
        Function<Member, Stream<String>> names = switch (method) {
            case "" ->
                member -> Stream.of(tableNames(member), paths(member), pathParts(member))
                        .flatMap(each -> each);
            case "path" -> Selector::paths;
            case "tag" -> member -> member.tags.stream();
            default -> throw refusal("Assay cannot select by " + method + ":. Use a name, path: or tag:.");
        };
        String wanted = value.replaceAll("^\\./|(?<=.)/$", "");
        Glob glob = new Glob(wanted.toLowerCase(Locale.ROOT));
        Set<Member> found = graph.members().stream()
                .filter(member -> names.apply(member).anyMatch(name -> glob.matches(name.toLowerCase(Locale.ROOT))))
                .collect(Collectors.toCollection(LinkedHashSet::new));
        if (found.isEmpty()) {
            List<String> known =
                    graph.members().stream().flatMap(names).distinct().toList();
            String suggestion = Suggestions.didYouMean(wanted, known);
            throw refusal("No model, dataset or seed of this project matches " + (method.isEmpty() ? "" : method + ":")
                    + value + "."
                    + (suggestion.isEmpty() && !known.isEmpty()
                            ? " Some that would: " + known.stream().limit(5).collect(Collectors.joining(", ")) + "."
                            : suggestion));
        }
        return found;
    }

    private static Stream<String> tableNames(Member member) {
        return Stream.of(member.table, member.table.unversioned())
                .flatMap(table -> Stream.of(table.name(), table.toString()));
    }

    /** Its files, and every folder above them. */
    private static Stream<String> paths(Member member) {
        return member.paths.stream()
                .flatMap(path -> IntStream.rangeClosed(1, path.length())
                        .filter(end -> end == path.length() || path.charAt(end) == '/')
                        .mapToObj(end -> path.substring(0, end)));
    }

    private static Stream<String> pathParts(Member member) {
        // Also several with dots between them, as in marts.finance.
        return member.paths.stream()
                .map(path -> List.of(path.split("/", -1)))
                .flatMap(parts -> IntStream.range(0, parts.size())
                        .boxed()
                        .flatMap(from -> IntStream.rangeClosed(from + 1, parts.size())
                                .mapToObj(to -> String.join(".", parts.subList(from, to)))));
    }

    /** @param steps null for none, and empty for any number */
    private static Set<Member> reach(Set<Member> start, @Nullable String steps, Function<Member, Set<Member>> next) {
        int most = steps == null ? 0 : steps.isEmpty() ? Integer.MAX_VALUE : Integer.parseInt(steps);
        Set<Member> reached = new LinkedHashSet<>(start);
        List<Member> newest = List.copyOf(start);
        for (int step = 0; step < most && !newest.isEmpty(); step++) {
            newest = newest.stream()
                    .flatMap(member -> next.apply(member).stream())
                    .filter(reached::add)
                    .toList();
        }
        return reached;
    }

    private static AssayException refusal(String message) {
        return new AssayException(ErrorCode.BAD_REQUEST, message);
    }
}
