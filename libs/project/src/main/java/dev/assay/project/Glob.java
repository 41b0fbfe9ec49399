package dev.assay.project;

/** A name in which {@code *} stands for any text. */
record Glob(String pattern) {
    /** In one pass, since a regular expression with many stars backtracks for ever. */
    boolean matches(String text) {
        String[] parts = pattern.split("\\*", -1);
        if (parts.length == 1 || !text.startsWith(parts[0])) {
            return pattern.equals(text);
        }
        int from = parts[0].length();
        for (int i = 1; i < parts.length - 1; i++) {
            int found = text.indexOf(parts[i], from);
            if (found < 0) {
                return false;
            }
            from = found + parts[i].length();
        }
        return text.substring(from).endsWith(parts[parts.length - 1]);
    }
}
