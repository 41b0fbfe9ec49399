package dev.assay.e2e;

import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The fault harness's project for deliveries: invoices, and their charges, which come to the same sum. */
final class Billing {
    static final String LANE = "billing";
    static final String BILLED = """
            SELECT i.payer, count(*) AS charges, sum(c.cents)::BIGINT AS cents
            FROM silver.invoices%1$s i JOIN silver.charges%1$s c ON c.invoice = i.id GROUP BY i.payer
            """;

    private Billing() {}

    /** @param blocked whether one of its charges is bad. Its invoices are all good */
    record Delivery(int number, boolean blocked, List<Integer> cents) implements Job.Landing {
        static Delivery of(int number, Random random) {
            return new Delivery(
                    number, number % 3 == 2, random.ints(ROWS, 1, 1000).boxed().toList());
        }

        @Override
        public Kind kind() {
            return blocked ? Kind.BLOCKED_DELIVERY : Kind.DELIVERY;
        }

        @Override
        public String name() {
            return "delivery-" + number;
        }

        @Override
        public String lane() {
            return LANE;
        }

        @Override
        public List<String> datasets() {
            return List.of("invoices", "charges");
        }

        @Override
        public String fileOf(String dataset) {
            return dataset + "-" + number + ".csv";
        }

        @Override
        public int exitStatus() {
            return blocked ? 1 : 0;
        }

        /** An invoice's id and its sum, which is also all that its charge has. */
        List<String> rows() {
            return IntStream.range(0, ROWS)
                    .mapToObj(i -> (100 * number + i) + "," + cents.get(i))
                    .toList();
        }

        @Override
        public List<Object> command(Stack stack, String twin) {
            Path invoices = stack.write(
                    "data/" + fileOf("invoices"),
                    IntStream.range(0, ROWS)
                            .mapToObj(i -> rows().get(i) + "," + cents.get(i) % 20)
                            .collect(Collectors.joining("\n", "id,cents,payer\n", "\n")));
            Path charges = stack.write(
                    "data/" + fileOf("charges"),
                    "invoice,cents\n" + String.join("\n", rows()) + (blocked ? " or so\n" : "\n"));
            return List.of(
                    "deliver",
                    "invoices" + twin + "=" + invoices,
                    "charges" + twin + "=" + charges,
                    "--key",
                    name(),
                    "--no-wait");
        }
    }

    static Job apply(int rate) {
        return new Job.Apply(LANE, "billing", (stack, twin) -> write(stack, "billing" + twin, twin, rate));
    }

    /** @param rate in the SQL of the model that environments change */
    static Path write(Stack stack, String folder, String twin, int rate) {
        stack.write(
                folder + "/gold/fees" + twin + ".sql",
                "SELECT payer, cents * %1$d AS fee, %1$d AS rate FROM gold.billed%2$s".formatted(rate, twin));
        stack.write(folder + "/gold/billed" + twin + ".sql", BILLED.formatted(twin));
        stack.write(folder + "/gold/billed" + twin + ".yaml", """
                dataContractSpecification: 1.1.0
                id: billed%1$s
                info: {title: billed, version: 1.0.0}
                models:
                  billed%1$s:
                    config: {materialized: incremental}
                    fields: {payer: {type: long}, charges: {type: long}, cents: {type: long}}
                """.formatted(twin));
        return writeContract(stack, folder, twin);
    }

    /** With no key, charges that were taken twice show. */
    static Path writeContract(Stack stack, String folder, String twin) {
        stack.write(folder + "/contracts/billing.yaml", """
                dataContractSpecification: 1.1.0
                id: billing%1$s
                info: {title: billing, version: 1.0.0}
                models:
                  invoices%1$s:
                    fields: {id: {type: long, primaryKey: true}, cents: {type: long}, payer: {type: long}}
                  charges%1$s:
                    config: {maxRejectedPercent: 0}
                    fields: {invoice: {type: long, references: invoices%1$s.id}, cents: {type: long}}
                """.formatted(twin));
        return stack.folder.resolve(folder);
    }
}
