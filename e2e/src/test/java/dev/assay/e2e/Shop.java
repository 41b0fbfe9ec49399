package dev.assay.e2e;

import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The fault harness's project for single loads: orders, which have a key and personal data, and clicks. */
final class Shop {
    static final int PEOPLE = 40;
    static final String DAILY = "SELECT day, sum(n)::BIGINT AS n FROM silver.clicks%s GROUP BY day";

    private Shop() {}

    record Load(String lane, int number, String csv) implements Job.Landing {
        @Override
        public Kind kind() {
            return Kind.LOAD;
        }

        @Override
        public String name() {
            return fileOf(lane);
        }

        @Override
        public List<String> datasets() {
            return List.of(lane);
        }

        @Override
        public String fileOf(String dataset) {
            return dataset + "-" + number + ".csv";
        }

        @Override
        public List<Object> command(Stack stack, String twin) {
            return List.of("load", lane + twin, stack.write("data/" + name(), csv), "--key", name(), "--no-wait");
        }
    }

    /** Late rows, ties, deletes, bad amounts, and states that the contract will allow later or never. */
    static Load orders(int number, int states, Random random) {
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
    static Load clicks(int number, Random random) {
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
                + IntStream.range(0, Job.Landing.ROWS)
                        .mapToObj(i -> "\n" + line.get())
                        .collect(Collectors.joining())
                + "\n";
    }

    /** Each further state is a minor version of the contract, which admits rows from the quarantine. */
    static Job apply(int states) {
        return new Job.Apply("shop", "shop 1." + states, (stack, twin) -> {
            writeModels(stack, "shop" + twin, twin);
            return writeContract(stack, "shop" + twin, twin, states);
        });
    }

    static void writeModels(Stack stack, String folder, String twin) {
        stack.write(
                folder + "/gold/revenue" + twin + ".sql",
                "SELECT state, count(*) AS orders, sum(cents)::BIGINT AS cents FROM silver.orders" + twin
                        + " GROUP BY state");
        stack.write(folder + "/gold/daily" + twin + ".sql", DAILY.formatted(twin));
        stack.write(folder + "/gold/daily" + twin + ".yaml", """
                dataContractSpecification: 1.1.0
                id: daily%1$s
                info: {title: daily, version: 1.0.0}
                models:
                  daily%1$s:
                    config: {materialized: incremental, partitionBy: day}
                    fields: {day: {type: date}, n: {type: long}}
                """.formatted(twin));
    }

    static Path writeContract(Stack stack, String folder, String twin, int states) {
        String allowed = IntStream.range(0, states).mapToObj(i -> "s" + i).collect(Collectors.joining(", "));
        stack.write(folder + "/contracts/shop.yaml", """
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
        return stack.folder.resolve(folder);
    }
}
