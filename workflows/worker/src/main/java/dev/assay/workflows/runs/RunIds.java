package dev.assay.workflows.runs;

import dev.assay.core.Sha256;
import java.util.Random;

public final class RunIds {
    private static final String LETTERS = "0123456789abcdefghjkmnpqrstvwxyz";
    private static final int LENGTH = 12;

    private RunIds() {}

    static String of(String key) {
        return Sha256.of(key).substring(0, LENGTH);
    }

    public static String next(Random random) {
        StringBuilder id = new StringBuilder();
        random.ints(LENGTH, 0, LETTERS.length()).forEach(index -> id.append(LETTERS.charAt(index)));
        return id.toString();
    }
}
