package dev.assay.e2e;

import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * One thing that a user asks for while faults fire. The tables that all of them leave do not depend on their order, but
 * for that of one dataset's batches.
 */
sealed interface Job {
    int PEOPLE = 40;

    /** Jobs of one lane are done one after another. */
    String lane();

    /** The command that does it, on the copy of the project whose names end in {@code twin}. */
    List<Object> command(Stack stack, String twin);

    record Load(String lane, int number, String csv) implements Job {
        /** Late rows, ties, deletes, bad amounts, and states that the contract will allow later or never. */
        static Load ofOrders(int number, int states, Random random) {
            return new Load("orders", number, lines("id,buyer,email,state,cents,at,gone", () -> {
                int id = random.nextInt(2 * PEOPLE);
                return "%d,p%d,p%2$d@example.com,s%d,%s,2026-01-01T00:%02d:00Z,%b"
                        .formatted(
                                id,
                                id % PEOPLE,
                                random.nextInt(states + 2),
                                random.nextInt(10) == 0 ? "much" : random.nextInt(1000),
                                Math.min(59, number / 5 + random.nextInt(10)),
                                random.nextInt(10) == 0);
            }));
        }

        /** With no key, a batch that was taken twice shows in every layer. */
        static Load ofClicks(int number, Random random) {
            return new Load(
                    "clicks",
                    number,
                    lines(
                            "day,n",
                            () -> "2026-01-0" + (1 + random.nextInt(5)) + ","
                                    + (random.nextInt(10) == 0 ? "one,too many" : random.nextInt(100))));
        }

        private static String lines(String header, Supplier<String> line) {
            return header
                    + IntStream.range(0, ROWS).mapToObj(i -> "\n" + line.get()).collect(Collectors.joining()) + "\n";
        }

        static final int ROWS = 8;

        String file() {
            return lane + "-" + number + ".csv";
        }

        @Override
        public List<Object> command(Stack stack, String twin) {
            return List.of("load", lane + twin, stack.write("data/" + file(), csv), "--key", file(), "--no-wait");
        }
    }

    /** Each further state is a minor version of the contract, which admits rows from the quarantine. */
    record Apply(int states) implements Job {
        @Override
        public String lane() {
            return "contracts";
        }

        @Override
        public List<Object> command(Stack stack, String twin) {
            String allowed = IntStream.range(0, states).mapToObj(i -> "s" + i).collect(Collectors.joining(", "));
            Path project = stack.write(
                            "project" + twin + "/gold/revenue" + twin + ".sql",
                            "SELECT state, count(*) AS orders, sum(cents)::BIGINT AS cents FROM silver.orders" + twin
                                    + " GROUP BY state")
                    .getParent()
                    .getParent();
            stack.write(
                    "project" + twin + "/gold/daily" + twin + ".sql",
                    "SELECT day, sum(n)::BIGINT AS n FROM silver.clicks" + twin + " GROUP BY day");
            stack.write("project" + twin + "/gold/daily" + twin + ".yaml", """
                    dataContractSpecification: 1.1.0
                    id: daily%1$s
                    info: {title: daily, version: 1.0.0}
                    models:
                      daily%1$s:
                        config: {materialized: incremental, partitionBy: day}
                        fields: {day: {type: date}, n: {type: long}}
                    """.formatted(twin));
            stack.write("project" + twin + "/contracts/shop.yaml", """
                    dataContractSpecification: 1.1.0
                    id: shop%1$s
                    info: {title: shop, version: 1.%2$d.0}
                    models:
                      orders%1$s:
                        config: {sequenceBy: at, deleteWhen: gone, history: true, maxRejectedPercent: 100}
                        fields:
                          id: {type: long, primaryKey: true}
                          buyer: {type: string, required: true, config: {subject: buyer%1$s}}
                          email: {type: string, config: {pii: true}}
                          state: {type: string, enum: [%3$s]}
                          cents: {type: long}
                          at: {type: timestamp}
                          gone: {type: boolean}
                      clicks%1$s:
                        config: {maxRejectedPercent: 100}
                        fields: {day: {type: date}, n: {type: long}}
                    """.formatted(twin, states, allowed));
            return List.of("apply", project);
        }
    }

    record Erase(int person) implements Job {
        @Override
        public String lane() {
            return "erasures";
        }

        @Override
        public List<Object> command(Stack stack, String twin) {
            return List.of("erase", "buyer" + twin, "p" + person);
        }
    }

    record Backup() implements Job {
        static Path folderOf(Stack stack) {
            return stack.folder.resolve("backup");
        }

        @Override
        public String lane() {
            return "backups";
        }

        @Override
        public List<Object> command(Stack stack, String twin) {
            return List.of("backup", folderOf(stack));
        }
    }

    record Maintain() implements Job {
        @Override
        public String lane() {
            return "upkeep";
        }

        @Override
        public List<Object> command(Stack stack, String twin) {
            return List.of("maintain");
        }
    }
}
