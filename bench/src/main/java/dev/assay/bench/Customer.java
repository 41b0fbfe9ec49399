package dev.assay.bench;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One line of the star's dimension. */
record Customer(int number, boolean moved) {
    static final int COUNT = 500_000;
    static final String HEADER = "customer_id,region,segment";
    static final String NEW_REGION = "region-new";

    private static final int REGIONS = 40;
    private static final List<String> SEGMENTS = List.of("consumer", "trade", "public");

    static Stream<Customer> all() {
        return IntStream.range(0, COUNT).mapToObj(number -> new Customer(number, false));
    }

    /** Five of them, in the new region. */
    static Stream<Customer> moves() {
        return IntStream.range(0, 5).mapToObj(i -> new Customer(i * (COUNT / 5) + 17, true));
    }

    static String id(int number) {
        return "CUST-" + number;
    }

    /** A number for its rows of region_revenue on that day. */
    int group(int day) {
        return (day * (REGIONS + 1) + region()) * SEGMENTS.size() + segment();
    }

    String line() {
        return String.join(",", id(number), moved ? NEW_REGION : "region-" + region(), SEGMENTS.get(segment()));
    }

    private int region() {
        return moved ? REGIONS : number * 7 % REGIONS;
    }

    private int segment() {
        return number % SEGMENTS.size();
    }
}
