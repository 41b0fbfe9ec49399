package dev.assay.engine.duckdb;

import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** {@code surrogate_key(a, b, ...)}. Users store its results, so its definition in docs/guides/models.md never changes. */
final class SurrogateKeySql {
    private static final String NAME = "surrogate_key";
    private static final int MOST_PARTS = 16;

    /** A value's text must not depend on how wide its type is: 1.50 is 1.5, and 7.0 is 7. */
    private static final String TEXT = """
            CREATE MACRO assay_key_text(v) AS CASE
                WHEN typeof(v) SIMILAR TO 'DECIMAL\\([0-9]+,[1-9][0-9]*\\)'
                    THEN regexp_replace(rtrim(rtrim(CAST(v AS VARCHAR), '0'), '.'), '^(-?)(\\.|$)', '\\10\\2')
                WHEN typeof(v) = 'TIMESTAMP WITH TIME ZONE' THEN replace(CAST(v AS VARCHAR), '+00', '')
                WHEN typeof(v) SIMILAR TO
                    'VARCHAR|UUID|BOOLEAN|DATE|TIME|TIMESTAMP(_.*)?|U?[A-Z]*INT(EGER)?|DECIMAL\\([0-9]+,0\\)|ENUM\\(.*\\)|"NULL"'
                    THEN CAST(v AS VARCHAR)
                ELSE error('surrogate_key takes no ' || typeof(v) || ', whose text differs between engines. CAST it to text or a decimal.')
                END""";

    /** The length keeps ('ab', 'c') from ('a', 'bc'), and no text begins like the mark of a NULL. */
    private static final String PART = "CREATE MACRO assay_key_part(t) AS coalesce(strlen(t) || ':' || t, '-')";

    private SurrogateKeySql() {}

    static void defineIfNamed(Session session, List<String> statements) {
        if (statements.stream().anyMatch(sql -> sql.toLowerCase(Locale.ROOT).contains(NAME))) {
            session.run(TEXT);
            session.run(PART);
            // A macro cannot take any number of arguments, but it can be overloaded.
            session.run("CREATE MACRO " + NAME
                    + IntStream.rangeClosed(1, MOST_PARTS)
                            .mapToObj(SurrogateKeySql::overload)
                            .collect(Collectors.joining(", ")));
        }
    }

    private static String overload(int parts) {
        List<String> names =
                IntStream.range(0, parts).mapToObj(i -> "assay_p" + i).toList();
        return "(%s) AS left(sha256(concat(%s)), 32)"
                .formatted(
                        String.join(", ", names),
                        Sql.join(names, name -> "assay_key_part(assay_key_text(" + name + "))"));
    }
}
