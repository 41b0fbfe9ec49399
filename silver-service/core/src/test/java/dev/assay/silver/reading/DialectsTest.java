package dev.assay.silver.reading;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.api.batches.Verdict;
import dev.assay.core.Json;
import dev.assay.ingest.bronze.ParquetFiles;
import dev.assay.ingest.bronze.Workbooks;
import dev.assay.silver.TestLake;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A random table, saved in any format and by anyone's habits, gives the silver that it was made from. */
class DialectsTest {
    private static final int FILES = 16;
    private static final List<String> NAMES = List.of("n", "item_name", "unit_price", "sold_on", "paid");
    private static final List<String> PIECES =
            List.of("a", "Müller", " x", "\"", ",", ";", "\t", "|", "\n", "\\", "#", "'", "1,5", "NA");

    @TempDir
    Path folder;

    private Random random = new Random(0);

    private record Sale(long n, @Nullable String name, BigDecimal price, LocalDate day, boolean paid) {
        String asStored() {
            return n + "|" + (name == null ? "NULL" : name) + "|" + price + "|" + day + "|" + paid;
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void randomTablesInRandomDialectsReadBack(long seed) throws IOException {
        random = new Random(seed);
        TestLake lake = new TestLake(folder)
                .lenient(
                        "name: n, logicalType: integer, primaryKey: true",
                        "name: item_name, logicalType: string",
                        "name: unit_price, logicalType: number, physicalType: 'DECIMAL(12,2)'",
                        "name: sold_on, logicalType: date",
                        "name: paid, logicalType: boolean");
        List<String> expected = new ArrayList<>();
        for (int file = 0; file < FILES; file++) {
            List<Sale> sales = sales(file * 1000L);
            sales.forEach(sale -> expected.add(sale.asStored()));
            byte[] bytes = switch (file % 8) {
                case 0 -> workbook(sales);
                case 1 -> parquet(sales);
                case 2 -> encoded(json(sales));
                default -> encoded(csv(sales));
            };

            Verdict verdict = lake.promote(lake.append(lake.landed(".dat", List.of(bytes))));

            assertThat(verdict.rejections()).as("file %s", file).isEmpty();
            assertThat(verdict.newColumns()).as("file %s", file).isEmpty();
        }
        assertThat(lake.rows("SELECT n, item_name, unit_price, sold_on, paid FROM silver.t_v1 ORDER BY n"))
                .isEqualTo(expected);
    }

    /** The first has a day and a price that settle their columns. */
    private List<Sale> sales(long first) {
        List<Sale> sales = new ArrayList<>(
                List.of(new Sale(first, "Müller", new BigDecimal("1234.50"), LocalDate.of(2026, 8, 20), true)));
        for (int i = random.nextInt(40); i > 0; i--) {
            String name = random.ints(random.nextInt(5), 0, PIECES.size())
                    .mapToObj(PIECES::get)
                    .collect(Collectors.joining());
            sales.add(new Sale(
                    first + sales.size(),
                    name.isEmpty() ? null : name,
                    BigDecimal.valueOf(random.nextInt(-900_000, 900_000) * any(1L, 100L), 2),
                    LocalDate.of(1995, 1, 1).plusDays(random.nextInt(20_000)),
                    random.nextBoolean()));
        }
        return sales;
    }

    private String csv(List<Sale> sales) {
        String delimiter = any(",", ";", "\t", "|");
        String between = delimiter + any("", "", "", " ");
        String end = any("", "", delimiter) + any("\n", "\r\n", "\r");
        boolean quoteAll = random.nextBoolean();
        List<Integer> order = new ArrayList<>(List.of(0, 1, 2, 3, 4));
        Collections.shuffle(order, random);
        Function<List<String>, String> line = cells -> order.stream()
                        .map(cells::get)
                        .map(cell -> !cell.isEmpty() && (quoteAll || cell.matches("(?s).*[\"\n" + delimiter + "].*"))
                                ? '"' + cell.replace("\"", "\"\"") + '"'
                                : cell)
                        .collect(Collectors.joining(between))
                + end;
        String marks = any(".", ".,", ".'", ",", ",.", ",\u00a0");
        DateTimeFormatter days = DateTimeFormatter.ofPattern(
                any(
                        "uuuu-MM-dd",
                        "uuuu/M/d",
                        "dd/MM/uuuu",
                        "M/d/uuuu",
                        "d.M.uuuu",
                        "d MMM uuuu",
                        "MMMM d, uuuu",
                        "uuuuMMdd"),
                Locale.US);
        String[] truth = any("true false", "TRUE FALSE", "1 0", "Yes No", "y n", "WAHR FALSCH")
                .split(" ", -1);
        StringBuilder text =
                new StringBuilder(any("", "", "sep=" + delimiter + "\n") + any("", "", "Sales, by day\n\n"));
        text.append(line.apply(header()));
        for (Sale sale : sales) {
            text.append(any("", "", "", "", end));
            text.append(line.apply(List.of(
                    number(BigDecimal.valueOf(sale.n()), marks),
                    Objects.requireNonNullElse(sale.name(), ""),
                    any("", "  ") + number(sale.price(), marks),
                    days.format(sale.day()),
                    truth[sale.paid() ? 0 : 1])));
        }
        return text.toString();
    }

    /** @param marks the decimal separator, and that of thousands if there is one */
    private static String number(BigDecimal number, String marks) {
        return String.format(
                        Locale.US,
                        "%,." + Math.max(0, number.stripTrailingZeros().scale()) + "f",
                        number)
                .replace(",", "_")
                .replace('.', marks.charAt(0))
                .replace("_", marks.substring(1));
    }

    private List<String> header() {
        return NAMES.stream()
                .map(name -> any(name, name.toUpperCase(Locale.ROOT), name.replace('_', ' ')))
                .toList();
    }

    private String json(List<Sale> sales) {
        Stream<String> objects = sales.stream()
                .map(sale -> "{\"paid\": %s, \"n\": %s, \"Item Name\": %s, \"unit_price\": %s, \"sold_on\": \"%s\"}"
                        .formatted(
                                sale.paid(),
                                sale.n(),
                                sale.name() == null ? "null" : Json.write(sale.name()),
                                sale.price().setScale(3),
                                sale.day()));
        return random.nextBoolean()
                ? objects.collect(Collectors.joining("\n"))
                : objects.collect(Collectors.joining(",\n", "[", "]"));
    }

    private byte[] workbook(List<Sale> sales) {
        return new Workbooks()
                .sheet("Notes", Workbooks.texts("Sales"))
                .sheet(
                        "Data",
                        Workbooks.texts(header().toArray(String[]::new)),
                        sales.stream()
                                .map(sale -> Workbooks.row(
                                        Workbooks.number(sale.n(), 0),
                                        sale.name() == null ? "<c/>" : Workbooks.text(sale.name()),
                                        Workbooks.number(
                                                new BigDecimal(sale.price().doubleValue(), new MathContext(17)),
                                                Workbooks.MONEY),
                                        Workbooks.number(
                                                ChronoUnit.DAYS.between(LocalDate.of(1899, 12, 30), sale.day()),
                                                Workbooks.DATE),
                                        "<c t='b'><v>" + (sale.paid() ? 1 : 0) + "</v></c>"))
                                .collect(Collectors.joining()))
                .bytes();
    }

    private byte[] parquet(List<Sale> sales) {
        return ParquetFiles.of(
                folder,
                sales.stream()
                        .map(sale -> "(%s, %s, %s::DECIMAL(12,3), DATE '%s', %s)"
                                .formatted(
                                        sale.n(),
                                        sale.name() == null
                                                ? "NULL"
                                                : "'" + sale.name().replace("'", "''") + "'",
                                        sale.price(),
                                        sale.day(),
                                        sale.paid()))
                        .collect(Collectors.joining(
                                ", ", "FROM (VALUES ", ") t(\"" + String.join("\", \"", header()) + "\")")));
    }

    private byte[] encoded(String text) throws IOException {
        String charset = any("UTF-8", "UTF-8", "UTF-16LE", "UTF-16BE");
        byte[] bytes =
                ((charset.equals("UTF-8") ? any("", "\ufeff") : "\ufeff") + text).getBytes(Charset.forName(charset));
        if (random.nextInt(4) > 0) {
            return bytes;
        }
        ByteArrayOutputStream zipped = new ByteArrayOutputStream();
        try (GZIPOutputStream out = new GZIPOutputStream(zipped)) {
            out.write(bytes);
        }
        return zipped.toByteArray();
    }

    @SafeVarargs
    private <T> T any(T... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
