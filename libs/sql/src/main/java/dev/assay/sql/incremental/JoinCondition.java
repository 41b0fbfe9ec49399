package dev.assay.sql.incremental;

import dev.assay.sql.tree.Expression;
import dev.assay.sql.tree.Expression.Comparison;
import dev.assay.sql.tree.TableRef;
import dev.assay.sql.tree.TableRef.Join;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What one join asks of a pair of rows, in {@link Plain} form.
 *
 * @param terms all of it
 * @param equalities the values that are the same in every pair
 */
record JoinCondition(List<Expression> terms, List<Equality> equalities) {
    private static final Set<Comparison.Type> EQUAL =
            Set.of(Comparison.Type.COMPARE_EQUAL, Comparison.Type.COMPARE_NOT_DISTINCT_FROM);

    record Equality(Expression left, Expression right) {
        Equality flipped() {
            return new Equality(/* left= */ right, /* right= */ left);
        }
    }

    static JoinCondition of(Join join, FromClause from) {
        List<Expression> terms = new ArrayList<>();
        List<Equality> found = new ArrayList<>();
        List<String> shared = from.sharedBy(join);
        for (int i = 0; i < shared.size(); i++) {
            Equality pair = new Equality(
                    from.unqualified(join.left(), shared.get(i)), from.unqualified(join.right(), shared.get(i)));
            terms.addAll(List.of(pair.left, pair.right));
            // The last column of an ASOF join's USING is its time.
            if (join.pairing() != Join.Pairing.ASOF || i < shared.size() - 1) {
                found.add(pair);
            }
        }
        Plain.conjuncts(join.condition()).forEach(conjunct -> {
            Expression term = Plain.of(conjunct, parts -> from.resolveIn(join, parts));
            terms.add(term);
            if (term instanceof Comparison comparison && EQUAL.contains(comparison.type())) {
                Equality pair = new Equality(comparison.left(), comparison.right());
                found.add(isOf(join.left(), pair.left, from) ? pair : pair.flipped());
            }
        });
        // Of one type only: the text '01' equals the number 1.
        return new JoinCondition(
                terms,
                found.stream()
                        .filter(pair -> isOf(join.left(), pair.left, from) && isOf(join.right(), pair.right, from))
                        .filter(pair -> from.typeOf(pair.left)
                                .filter(type -> Plain.isExact(type)
                                        && from.typeOf(pair.right).equals(Optional.of(type)))
                                .isPresent())
                        .toList());
    }

    private static boolean isOf(TableRef side, Expression plain, FromClause from) {
        List<FromClause.Column> columns = from.columnsIn(plain);
        return !columns.isEmpty() && columns.stream().allMatch(column -> from.isIn(side, column));
    }
}
