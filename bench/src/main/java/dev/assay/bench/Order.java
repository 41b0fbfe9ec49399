package dev.assay.bench;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * One line of the workload. Everything in it follows from its place in the stream and from its key.
 *
 * @param serial its place; a later one is newer
 */
record Order(long serial, long key, int day, boolean forcedPaid) {
    static final String HEADER = "order_id,customer_id,category,status,amount,currency,order_date,updated_at";

    private static final List<String> COLUMNS = List.of(HEADER.split(","));
    private static final List<String> CATEGORIES =
            List.of("books", "electronics", "garden", "home", "music", "sport", "toys");
    private static final List<String> STATUSES = List.of("created", "paid", "cancelled", "refunded");
    private static final List<String> CURRENCIES = List.of("EUR", "USD", "GBP");
    private static final LocalDate FIRST_DAY = LocalDate.of(2025, 1, 1);
    private static final LocalDateTime FIRST_UPDATE = LocalDateTime.of(2026, 1, 1, 0, 0);

    /** One line in a hundred breaks the contract, in one of three ways. */
    private enum Flaw {
        NONE,
        NO_CUSTOMER,
        UNKNOWN_STATUS,
        BAD_AMOUNT
    }

    /** @param rows the size of the first file, over which the days are spread */
    static Order of(long serial, long key, int rows, boolean forcedPaid) {
        return new Order(serial, key, (int) (key * 365 / rows), forcedPaid);
    }

    /** Later than the job's files and any lower number's, and at a place in the stream that has no flaw. */
    static Stream<Order> fiveUpdates(int rows, int number) {
        return LongStream.range(0, 5)
                .mapToObj(i -> of(300L * (rows / 100 + number) + i, (i * (rows / 5) + number * 7L) % rows, rows, true));
    }

    int customer() {
        return draw(1, Customer.COUNT);
    }

    boolean isOf(int customer) {
        return flaw() != Flaw.NO_CUSTOMER && customer() == customer;
    }

    boolean isValid() {
        return flaw() == Flaw.NONE;
    }

    boolean isPaid() {
        return status().equals("paid");
    }

    int cents() {
        return draw(4, 100_000);
    }

    /** A number for its row of the gold table. */
    int group() {
        return (day * CATEGORIES.size() + draw(2, CATEGORIES.size())) * CURRENCIES.size() + draw(5, CURRENCIES.size());
    }

    String line() {
        return String.join(",", cells());
    }

    /** The amount is a number where it is one, and a missing cell is null. */
    String json() {
        List<String> cells = cells();
        StringJoiner object = new StringJoiner(",", "{", "}");
        for (int i = 0; i < cells.size(); i++) {
            String cell = cells.get(i);
            boolean number = COLUMNS.get(i).equals("amount") && flaw() != Flaw.BAD_AMOUNT;
            object.add('"' + COLUMNS.get(i) + "\":" + (cell.isEmpty() ? "null" : number ? cell : '"' + cell + '"'));
        }
        return object.toString();
    }

    private List<String> cells() {
        return List.of(
                "ORD-" + padded(key, 10),
                flaw() == Flaw.NO_CUSTOMER ? "" : Customer.id(customer()),
                CATEGORIES.get(draw(2, CATEGORIES.size())),
                status(),
                flaw() == Flaw.BAD_AMOUNT ? "not_a_number" : cents() / 100 + "." + padded(cents() % 100, 2),
                CURRENCIES.get(draw(5, CURRENCIES.size())),
                FIRST_DAY.plusDays(day).toString(),
                DateTimeFormatter.ISO_LOCAL_DATE_TIME
                        .format(FIRST_UPDATE.plusSeconds(serial))
                        .replace('T', ' '));
    }

    private String status() {
        if (forcedPaid) {
            return "paid";
        }
        return flaw() == Flaw.UNKNOWN_STATUS ? "pending_payment" : STATUSES.get(draw(3, STATUSES.size()));
    }

    private Flaw flaw() {
        return switch ((int) (serial % 300)) {
            case 50 -> Flaw.NO_CUSTOMER;
            case 150 -> forcedPaid ? Flaw.NONE : Flaw.UNKNOWN_STATUS;
            case 250 -> Flaw.BAD_AMOUNT;
            default -> Flaw.NONE;
        };
    }

    /** Two rounds of a multiplicative generator, so that the columns look unrelated and need no state. */
    private int draw(int column, int choices) {
        long spread = (serial + column * 7919L) * 2_654_435_761L % 4_294_967_291L;
        return (int) (spread * 48_271 % Integer.MAX_VALUE % choices);
    }

    private static String padded(long number, int width) {
        String digits = Long.toString(number);
        return "0".repeat(width - digits.length()) + digits;
    }
}
