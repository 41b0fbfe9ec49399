package dev.assay.bench;

import java.nio.file.Path;
import java.util.List;

/** A system that keeps the star, on top of the job's orders. */
interface StarContender {
    Contender orders();

    /** All that must precede the first build, once the orders are in. */
    void prepare(Path customers);

    void build();

    void loadOrders(Path file);

    void loadCustomers(Path file);

    List<Totals> totals();

    void close();
}
