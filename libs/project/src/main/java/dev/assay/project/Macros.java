package dev.assay.project;

import dev.assay.api.registry.Project;
import dev.assay.core.ErrorCode;
import dev.assay.core.Finding;
import dev.assay.core.Suggestions;
import dev.assay.sql.guard.ParsedSelect;
import dev.assay.sql.text.Token;
import dev.assay.sql.tree.Node;
import dev.assay.sql.tree.Parse;
import dev.assay.sql.tree.Query;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A project's macros. Each is checked and expanded once, whether or not a model calls it. */
final class Macros {
    private static final int DEEPEST = 50;

    /** That calls may add to a whole project, so that a small request cannot fill a service's memory. */
    private static final int MOST_MILLIONS = 20;

    /** Makes a SELECT of an expression. */
    private static final String OPENING = "SELECT (";

    private final Function<String, Parse> parser;
    private final Predicate<String> isBuiltIn;
    private final Variables variables;
    private final List<Finding> findings;
    private final Map<String, Definition> definitions = new LinkedHashMap<>();

    /** Empty for one whose error has been reported. */
    private final Map<String, Optional<Macro>> prepared = new HashMap<>();

    private final List<String> preparing = new ArrayList<>();
    private long added;

    /** A macro that this one calls is refused, which has been reported. */
    private static final class CalleeRefused extends RuntimeException {}

    Macros(Function<String, Parse> parser, Predicate<String> isBuiltIn, Variables variables, List<Finding> findings) {
        this.parser = parser;
        this.isBuiltIn = isBuiltIn;
        this.variables = variables;
        this.findings = findings;
    }

    void define(List<Project.File> files) {
        files.forEach(file -> Definition.allIn(file, findings).forEach(this::add));
        definitions.values().forEach(this::prepare);
    }

    /** SQL that calls neither a macro nor {@code var} stays as it is, and is not parsed. */
    String expand(String sql) {
        List<Token> code = Token.code(sql);
        boolean mayCall = IntStream.range(1, code.size())
                .filter(index -> code.get(index).is("(") && code.get(index - 1).isName())
                .mapToObj(index -> code.get(index - 1).name())
                .anyMatch(name -> name.equals(Expansion.VAR) || definitions.containsKey(name));
        if (!mayCall) {
            return sql;
        }
        if (added > MOST_MILLIONS * 1_000_000L) {
            throw refusal("Macros have added over " + MOST_MILLIONS
                    + " million characters to this project. Make the largest a model.");
        }
        String expanded = new Expansion(ParsedText.of(sql, parser), this::called, variables).result();
        added += expanded.length() - sql.length();
        return expanded;
    }

    private void add(Definition macro) {
        Definition other = definitions.get(macro.name());
        if (other != null) {
            error(
                    macro,
                    0,
                    "%s is defined at %s:%s too. Rename one.".formatted(macro.name(), other.file(), other.line()));
        } else if (macro.name().equals(Expansion.VAR) || isBuiltIn.test(macro.name())) {
            error(macro, 0, "SQL has " + macro.name() + " already, and the macro would hide it. Choose another name.");
        } else {
            definitions.put(macro.name(), macro);
        }
    }

    private Optional<Macro> called(String name) {
        Definition definition = definitions.get(name);
        if (definition == null) {
            return Optional.empty();
        }
        if (preparing.contains(name)) {
            throw refusal("A macro cannot call itself: "
                    + String.join(" calls ", preparing.subList(preparing.indexOf(name), preparing.size())) + " calls "
                    + name + ".");
        }
        if (preparing.size() > DEEPEST) {
            throw refusal("Macros call one another more than " + DEEPEST + " deep. Write some of them out.");
        }
        return Optional.of(prepare(definition).orElseThrow(CalleeRefused::new));
    }

    private Optional<Macro> prepare(Definition definition) {
        Optional<Macro> known = prepared.get(definition.name());
        if (known != null) {
            return known;
        }
        Optional<Macro> macro = Optional.empty();
        preparing.add(definition.name());
        try {
            macro = Optional.of(macroOf(definition));
        } catch (ParsedSelect.Refusal e) {
            error(definition, e.line(), e.getMessage());
        } catch (CalleeRefused e) {
            // Its own error says all.
        }
        preparing.remove(definition.name());
        prepared.put(definition.name(), macro);
        return macro;
    }

    private Macro macroOf(Definition definition) {
        List<String> names =
                definition.parameters().stream().map(Definition.Parameter::name).toList();
        Map<String, String> defaults = new HashMap<>();
        for (Definition.Parameter parameter : definition.parameters()) {
            if (parameter.byDefault() != null) {
                String select = checked(parameter.byDefault(), false, List.of()).sql();
                defaults.put(parameter.name(), select.substring(OPENING.length(), select.length() - 1));
            }
        }
        ParsedText body = checked(definition.body(), definition.isTable(), names);
        Map<Integer, Scope> places = new HashMap<>();
        visit(
                body,
                definition.isTable(),
                (node, scope) -> Scope.nameRead(node).stream()
                        .limit(1)
                        .filter(Macro::isPlaceholder)
                        .forEach(name -> places.put(indexOf(body, node, name), scope)));
        List<Macro.Use> uses = new ArrayList<>();
        int done = definition.isTable() ? 0 : OPENING.length();
        for (int index = 0; index < body.edits().code().size(); index++) {
            Token token = body.token(index);
            if (token.kind() == Token.Kind.WORD && token.text().matches(Macro.PLACEHOLDER + "[0-9]+")) {
                uses.add(new Macro.Use(
                        body.sql().substring(done, token.start()),
                        names.get(Integer.parseInt(token.text().substring(Macro.PLACEHOLDER.length()))),
                        places.getOrDefault(index, Scope.NONE)));
                done = token.end();
            }
        }
        return new Macro(
                definition,
                defaults,
                uses,
                body.sql().substring(done, body.sql().length() - (definition.isTable() ? 0 : 1)));
    }

    /** As a SELECT on one line that has passed the guard, with its calls expanded and placeholders for its parameters. */
    private ParsedText checked(String sql, boolean isTable, List<String> parameters) {
        List<Token> code = Token.code(sql);
        if (code.stream().anyMatch(token -> token.isName() && Macro.isPlaceholder(token.name()))) {
            throw refusal("Names that begin with " + Macro.PLACEHOLDER + " are Assay's own. Choose another.");
        }
        if (code.stream().anyMatch(token -> token.is("create"))
                && parser.apply(isTable ? sql : OPENING + sql + ")").failed()) {
            throw refusal("End this macro with a semicolon, before the next CREATE.");
        }
        ParsedText written = ParsedText.of(isTable ? sql : OPENING + sql + ")", parser);
        if (!isTable && !isOneExpression(code)) {
            throw refusal("The body must be one expression. Put a SELECT in brackets, or write AS TABLE before it.");
        }
        visit(written, isTable, (node, scope) -> markParameter(written, node, scope, parameters));
        String expanded = expand(written.edits().result());
        ParsedSelect.of(expanded, parser.apply(expanded), null);
        // A body on the line after AS leaves a space behind the bracket.
        return ParsedText.of(OneLine.of(expanded).replaceFirst("^SELECT \\( ", OPENING), parser);
    }

    private static boolean isOneExpression(List<Token> code) {
        for (int index = 0; index < code.size(); index = Token.closing(code, index) + 1) {
            if (code.get(index).is(",") || code.get(index).is(")")) {
                return false;
            }
        }
        return Stream.of("select", "from", "with").noneMatch(code.get(0)::is);
    }

    private static void markParameter(ParsedText text, Node node, Scope scope, List<String> parameters) {
        List<String> name = Scope.nameRead(node);
        if (name.isEmpty() || scope.lambdaParameters().contains(name.get(0))) {
            return;
        }
        String first = name.get(0);
        if (parameters.contains(first) && !(name.size() > 1 && scope.relations().contains(first))) {
            int index = indexOf(text, node, first);
            boolean followsIn = text.edits().has(index - 1, "in");
            text.edits()
                    .replace(index, index, Macro.bracketed(Macro.PLACEHOLDER + parameters.indexOf(first), followsIn));
        } else if (!scope.inQuery()) {
            throw text.refusal(
                    node,
                    first + " is no parameter of this macro." + Suggestions.didYouMean(first, parameters)
                            + " Pass a column in as an argument.");
        }
    }

    /** The SELECT around an expression is none of the macro's. */
    private static void visit(ParsedText text, boolean isTable, BiConsumer<Node, Scope> visitor) {
        Scope.NONE.visit(
                isTable
                        ? text.query()
                        : ((Query.Select) text.query()).selectList().get(0),
                visitor);
    }

    private static int indexOf(ParsedText text, Node node, String name) {
        return text.indexOf(node, name)
                .orElseThrow(() -> text.refusal(
                        node, "Assay cannot put a value for a parameter here. Put the parameter in brackets."));
    }

    /** @param line from 1, which is that of CREATE; 0 for the whole */
    private void error(Definition macro, int line, String message) {
        findings.add(Finding.error(macro.file(), macro.line() + Math.max(line - 1, 0), message));
    }

    private static ParsedSelect.Refusal refusal(String message) {
        return new ParsedSelect.Refusal(ErrorCode.SQL_INVALID, 0, message);
    }
}
