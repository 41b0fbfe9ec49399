package dev.assay.bench;

import dev.assay.core.Folders;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The star on a running stack. A command ends when the models are published and copied. */
record AssayStar(AssayContender orders, Path project) implements StarContender {
    @Override
    public void prepare(Path customers) {
        apply("contracts");
        loadCustomers(customers);
    }

    @Override
    public void build() {
        apply("contracts", "gold");
    }

    @Override
    public void loadOrders(Path file) {
        orders.load(file);
    }

    @Override
    public void loadCustomers(Path file) {
        orders.assay().run("load", "customers", file.toString());
    }

    @Override
    public List<Totals> totals() {
        return Gold.agreed(orders.assay(), Totals.query("gold"), Totals::read, Totals[].class);
    }

    @Override
    public void close() {
        for (String model : List.of("region_revenue", "customer_value", "fact_sales")) {
            orders.assay().run("remove", "model", "gold." + model, "--purge");
        }
        orders.assay().run("remove", "dataset", "customers", "--purge");
        orders.close();
    }

    private void apply(String... folders) {
        Path part = orders.assay().work().resolve("star");
        for (String folder : folders) {
            try (Stream<Path> files = Files.list(project.resolve(folder))) {
                for (Path file : files.toList()) {
                    Files.copy(file, Folders.create(part.resolve(folder)).resolve(file.getFileName()));
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        orders.assay().run("apply", part.toString());
        Folders.deleteTree(part);
    }
}
