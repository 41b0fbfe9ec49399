package dev.assay.bench;

import java.math.BigDecimal;
import java.util.EnumMap;
import java.util.Map;

/** What the tables must hold after a batch. */
record Answer(long silver, long quarantined, long goldRows, BigDecimal revenue) {

    static String query(String silver, String quarantine, String gold) {
        return "SELECT (SELECT count(*) FROM %s) AS silver, (SELECT count(*) FROM %s) AS quarantined, * FROM (SELECT count(*) AS gold_rows, sum(revenue) AS revenue FROM %s)"
                .formatted(silver, quarantine, gold);
    }

    /** Four cells with blanks between them. */
    static Answer parse(String line) {
        String[] cells = line.split(" ", -1);
        return new Answer(
                Long.parseLong(cells[0]), Long.parseLong(cells[1]), Long.parseLong(cells[2]), new BigDecimal(cells[3]));
    }

    static Map<Batch, Answer> expected(int rows) {
        Tally tally = new Tally(rows);
        Map<Batch, Answer> answers = new EnumMap<>(Batch.class);
        for (Batch batch : Batch.values()) {
            batch.orders(rows).forEach(tally::add);
            answers.put(batch, tally.answer());
        }
        return answers;
    }
}
