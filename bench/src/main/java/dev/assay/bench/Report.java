package dev.assay.bench;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** The medians of the rounds' figures. */
final class Report {
    private final Map<String, List<Figure>> byName = new LinkedHashMap<>();

    void add(Figure figure) {
        byName.computeIfAbsent(figure.name(), name -> new ArrayList<>()).add(figure);
    }

    void print(PrintWriter out) {
        out.printf("%-58s %10s %11s %6s%n", "measure", "measured", "reference", "ratio");
        byName.forEach((name, rounds) -> {
            List<Figure.Ratio> ratios = only(Figure.Ratio.class, rounds);
            List<Figure.Amount> amounts = only(Figure.Amount.class, rounds);
            if (amounts.isEmpty()) {
                out.printf(
                        Locale.ROOT,
                        "%-58s %8.2f s %9.2f s %6.3f%n",
                        name,
                        median(ratios, Figure.Ratio::measured),
                        median(ratios, Figure.Ratio::reference),
                        median(ratios, each -> each.measured() / each.reference()));
            } else {
                out.printf(
                        Locale.ROOT,
                        "%-58s %8.2f %s%n",
                        name,
                        median(amounts, Figure.Amount::value),
                        amounts.get(0).unit());
            }
        });
    }

    static <T> double median(List<T> samples, ToDoubleFunction<T> value) {
        double[] sorted = samples.stream().mapToDouble(value).sorted().toArray();
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }

    private static <T> List<T> only(Class<T> kind, List<Figure> figures) {
        return figures.stream().filter(kind::isInstance).map(kind::cast).toList();
    }
}
