package dev.assay.project;

import dev.assay.core.Suggestions;
import dev.assay.sql.text.Token;
import dev.assay.sql.tree.Call;
import dev.assay.sql.tree.Expression;
import dev.assay.sql.tree.Node;
import dev.assay.sql.tree.Part;
import dev.assay.sql.tree.Query;
import dev.assay.sql.tree.TableRef;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;

/** Writes out the calls of macros and of {@code var} in one SELECT. What follows a call stays on its line. */
final class Expansion {
    static final String VAR = "var";

    /** That the calls in one model or macro may add. */
    static final int MOST_CHARACTERS = 200_000;

    private final ParsedText text;
    private final Function<String, Optional<Macro>> macros;
    private final Variables variables;

    /** By the index of the name. */
    private final NavigableMap<Integer, Call.Function> calls = new TreeMap<>();

    private final Set<Node> tables = identitySet();
    private final Set<Node> selected = identitySet();
    private final Set<Node> sortsAndGroups = identitySet();

    Expansion(ParsedText text, Function<String, Optional<Macro>> macros, Variables variables) {
        this.text = text;
        this.macros = macros;
        this.variables = variables;
        text.query().walk().forEach(this::note);
    }

    String result() {
        int tokens = text.edits().code().size();
        return text.sql().substring(0, text.token(0).start())
                + written(0, tokens)
                + text.sql().substring(text.token(tokens - 1).end());
    }

    private void note(Node node) {
        if (node instanceof TableRef.TableFunction table) {
            tables.add(table.function());
        } else if (node instanceof Query.Select select) {
            selected.addAll(select.selectList());
            sortsAndGroups.addAll(select.groups());
        } else if (node instanceof Part.Order order) {
            sortsAndGroups.add(order.expression());
        } else if (node instanceof Call call
                && (call.name().equals(VAR) || macros.apply(call.name()).isPresent())) {
            Optional<Integer> index =
                    text.indexOf(call, call.name()).filter(at -> text.edits().has(at + 1, "("));
            if (index.isEmpty()
                    || text.edits().has(index.get() - 1, ".")
                    || !(call instanceof Call.Function plain)
                    || call.distinct()
                    || call.filter() != null
                    || !call.argumentOrders().isEmpty()) {
                throw text.refusal(
                        call,
                        "Call it plainly, as %s(...): with no dot before it, and no DISTINCT, ORDER BY, FILTER or OVER."
                                .formatted(call.name()));
            }
            calls.put(index.get(), plain);
        }
    }

    /** The text of these tokens, with the calls among them written out. */
    private String written(int first, int end) {
        StringBuilder sql = new StringBuilder();
        int done = text.token(first).start();
        for (Integer at = calls.ceilingKey(first); at != null && at < end; ) {
            Call.Function call = Objects.requireNonNull(calls.get(at));
            int last = Token.closing(text.edits().code(), at + 1);
            int start = text.token(at).start();
            String source = text.sql().substring(start, text.token(last).end());
            sql.append(text.sql(), done, start)
                    .append(placed(call, at, OneLine.of(source)))
                    .append("\n".repeat(OneLine.breaksIn(source)));
            requireRoom(sql, call);
            done = text.token(last).end();
            at = calls.higherKey(last);
        }
        return sql.append(text.sql(), done, text.token(end - 1).end()).toString();
    }

    private String placed(Call.Function call, int at, String source) {
        List<Argument> arguments = Argument.within(text.edits().code(), at + 1);
        Optional<Macro> macro = macros.apply(call.name());
        boolean isTable = macro.filter(found -> found.definition().isTable()).isPresent();
        if (isTable != tables.contains(call)) {
            throw text.refusal(
                    call,
                    call.name()
                            + (isTable
                                    ? " gives a table. Call it after FROM or JOIN."
                                    : " gives a value, not a table."));
        }
        if (arguments.size() != call.arguments().size()
                || call.arguments().stream()
                        .flatMap(each -> each.walkShallow(Expression.Star.class))
                        .findAny()
                        .isPresent()) {
            throw text.refusal(call, "Each argument of " + call.name() + " is one value: no *, COLUMNS or lambda.");
        }
        String sql = macro.map(found -> filled(found, call, arguments)).orElseGet(() -> variable(call, arguments));
        // A constant in brackets would mean the column at that position.
        boolean seemsAPosition =
                sortsAndGroups.contains(call) && Token.code(sql).stream().noneMatch(Token::isName);
        boolean isList = macro.isEmpty() && variables.literal(nameIn(call)).isPresent() && sql.startsWith("[");
        String value = isList ? sql : Macro.bracketed(sql, text.edits().has(at - 1, "in") || seemsAPosition);
        // The column keeps its name when the macro or the value changes.
        return selected.contains(call)
                        && call.alias().isEmpty()
                        && !text.edits().has(at - 1, "(")
                ? value + " AS \"" + source.replace("\"", "\"\"") + "\""
                : value;
    }

    private String variable(Call.Function call, List<Argument> arguments) {
        String name = nameIn(call);
        return variables
                .literal(name)
                .or(() -> arguments.stream().skip(1).findFirst().map(this::valueOf))
                .orElseThrow(() -> text.refusal(
                        call,
                        "There is no variable %1$s.%2$s Add it to `vars` in assay.yaml, or give a default: var('%1$s', 0)."
                                .formatted(name, variables.suggestionFor(name))));
    }

    private String nameIn(Call.Function call) {
        return call.arguments().stream()
                .findFirst()
                .filter(any -> call.arguments().size() <= 2)
                .flatMap(text.edits()::indexOf)
                .filter(any -> call.arguments().get(0).literal().isPresent())
                .map(index -> text.token(index).text())
                .filter(quoted -> quoted.startsWith("'"))
                .map(quoted -> quoted.substring(1, quoted.length() - 1).replace("''", "'"))
                .orElseThrow(() -> text.refusal(
                        call, "Write var('name') or var('name', default), with the name in single quotes."));
    }

    private String filled(Macro macro, Call.Function call, List<Argument> arguments) {
        Map<String, Integer> positions = positions(macro, call, arguments);
        Map<String, String> values = new HashMap<>(macro.defaults());
        positions.forEach((name, position) -> values.put(name, valueOf(arguments.get(position))));
        for (Definition.Parameter parameter : macro.definition().parameters()) {
            if (!values.containsKey(parameter.name())) {
                throw text.refusal(call, macro.signature() + " needs a value for " + parameter.name() + ".");
            }
        }
        StringBuilder sql = new StringBuilder();
        for (Macro.Use use : macro.uses()) {
            Optional.ofNullable(positions.get(use.parameter()))
                    .flatMap(position -> Captures.of(call.arguments().get(position), use.scope()))
                    .ifPresent(why -> {
                        throw text.refusal(
                                call,
                                macro.signature() + " could misread its argument " + use.parameter() + ". " + why);
                    });
            sql.append(use.before()).append(values.get(use.parameter()));
            requireRoom(sql, call);
        }
        return sql.append(macro.tail()).toString();
    }

    /** Which argument each parameter gets. */
    private Map<String, Integer> positions(Macro macro, Call.Function call, List<Argument> arguments) {
        List<String> names = macro.definition().parameters().stream()
                .map(Definition.Parameter::name)
                .toList();
        if (arguments.size() > names.size()) {
            throw text.refusal(call, macro.signature() + " is given too many arguments: " + arguments.size() + ".");
        }
        Map<String, Integer> positions = new HashMap<>();
        boolean named = false;
        for (int i = 0; i < arguments.size(); i++) {
            String given = arguments.get(i).name();
            if (given.isEmpty() && named) {
                throw text.refusal(call, "Put the named arguments of " + macro.signature() + " last.");
            }
            named = !given.isEmpty();
            String name = named ? given : names.get(i);
            if (!names.contains(name)) {
                throw text.refusal(
                        call,
                        macro.signature() + " has no parameter " + name + "." + Suggestions.didYouMean(name, names));
            }
            if (positions.put(name, i) != null) {
                throw text.refusal(call, macro.signature() + " is given " + name + " twice.");
            }
        }
        return positions;
    }

    private String valueOf(Argument argument) {
        return OneLine.of(written(argument.first(), argument.end()));
    }

    private void requireRoom(StringBuilder sql, Call call) {
        if (sql.length() - text.sql().length() > MOST_CHARACTERS) {
            throw text.refusal(
                    call,
                    String.format(
                            Locale.ROOT,
                            "With %s written out, the SQL grows by over %,d characters. Compute what repeats once, in a CTE.",
                            call.name(),
                            MOST_CHARACTERS));
        }
    }

    private static Set<Node> identitySet() {
        return Collections.newSetFromMap(new IdentityHashMap<>());
    }
}
