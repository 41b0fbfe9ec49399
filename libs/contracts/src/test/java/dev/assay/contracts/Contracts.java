package dev.assay.contracts;

import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.Contract;
import dev.assay.contracts.read.ContractReader;
import dev.assay.contracts.read.ContractReading;
import java.io.IOException;
import java.io.InputStream;

/** Small contracts for tests. Each part is the inside of a YAML flow mapping. */
public final class Contracts {
    /** The line of the column that a test is about, in both standards. */
    public static final int COLUMN_LINE = 9;

    private Contracts() {}

    /** A dataset orders with the key id, and a column c. */
    public static String odcs(String top, String dataset, String column) {
        return """
                { apiVersion: v3.1.0, kind: DataContract,
                  id: orders,
                  version: 1.2.0,
                  %s
                  schema: [{name: orders,
                    %s
                    properties: [
                      {name: id, logicalType: string, primaryKey: true},
                      {name: c, %s}]}]}
                """.formatted(entries(top), entries(dataset), column);
    }

    public static String odcs(String column) {
        return odcs("", "", column);
    }

    public static String dcs(String top, String model, String field) {
        return """
                { dataContractSpecification: 1.2.1,
                  id: orders,
                  info: {version: 1.2.0},
                  %s
                  models: {orders: {
                    %s
                    fields: {
                      id: {type: string, primaryKey: true},
                      c: {%s}}}}}
                """.formatted(entries(top), entries(model), field);
    }

    public static String dcs(String field) {
        return dcs("", "", field);
    }

    public static ContractReading reading(String text) {
        return ContractReader.read("orders.yaml", text);
    }

    public static Contract contract(String text) {
        return reading(text).orThrow();
    }

    public static Column column(String text) {
        return contract(text).datasets().get(0).column("c").orElseThrow();
    }

    public static String resource(String name) throws IOException {
        try (InputStream in = Contracts.class.getResourceAsStream("/" + name)) {
            return ContractReader.decode(in.readAllBytes());
        }
    }

    private static String entries(String part) {
        return part == null || part.isEmpty() ? "" : part + ",";
    }
}
