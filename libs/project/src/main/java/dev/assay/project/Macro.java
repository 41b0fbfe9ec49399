package dev.assay.project;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * A macro that is ready to be called: on one line, with the macros and variables in it expanded.
 *
 * @param defaults the SQL of each parameter that has one
 * @param uses of the parameters, in order
 * @param tail the text after the last use
 */
record Macro(Definition definition, Map<String, String> defaults, List<Use> uses, String tail) {
    /** Before a parameter's number. It keeps the parameter apart from the names that inner macros bring. */
    static final String PLACEHOLDER = "assay_parameter_";

    /** @param before the text since the last use, which ends with the opening bracket */
    record Use(String before, String parameter, Scope scope) {}

    static boolean isPlaceholder(String name) {
        return name.startsWith(PLACEHOLDER);
    }

    /** After IN, brackets would make a list of one item. */
    static String bracketed(String sql, boolean followsIn) {
        return (followsIn ? " coalesce(" : "(") + sql + ")";
    }

    String signature() {
        return definition.name()
                + definition.parameters().stream()
                        .map(each -> each.name() + (each.byDefault() == null ? "" : " := " + each.byDefault()))
                        .collect(Collectors.joining(", ", "(", ")"));
    }
}
