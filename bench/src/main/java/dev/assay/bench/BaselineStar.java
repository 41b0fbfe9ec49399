package dev.assay.bench;

import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import java.util.stream.Stream;

/**
 * The star as a second script in the baseline's DuckDB file.
 *
 * @param files where the script may look for the workload's files by their names
 */
record BaselineStar(Baseline orders, Script script, Path files) implements StarContender {
    @Override
    public void prepare(Path customers) {
        loadCustomers(customers);
    }

    @Override
    public void build() {
        orders.run(statements(""));
    }

    @Override
    public void loadOrders(Path file) {
        orders.run(Stream.concat(orders.statements(file), statements("")));
    }

    @Override
    public void loadCustomers(Path file) {
        orders.run(statements(file.toString()));
    }

    @Override
    public List<Totals> totals() {
        return Jdbc.rows(orders.url(), new Properties(), Totals.query("main"), Totals::read);
    }

    @Override
    public void close() {
        orders.close();
    }

    private Stream<String> statements(String customers) {
        return Stream.concat(
                Stream.of(
                        Baseline.setting("file_search_path", files.toString()),
                        Baseline.setting("VARIABLE customers", customers)),
                script.statements().stream());
    }
}
