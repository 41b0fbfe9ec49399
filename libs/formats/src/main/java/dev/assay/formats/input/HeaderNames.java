package dev.assay.formats.input;

import dev.assay.core.ColumnNames;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Makes the names in a file fit to name bronze columns. */
public final class HeaderNames {
    private HeaderNames() {}

    public static List<String> usable(List<String> typed) {
        Limits.checkColumns(typed.size());
        List<String> usable = new ArrayList<>();
        Map<String, String> seen = new HashMap<>();
        for (String each : typed) {
            String name = usable(each, usable.size() + 1);
            String earlier = seen.put(ColumnNames.matchKey(name), name);
            if (earlier != null) {
                throw new Unreadable("has two columns of one name, \"" + earlier + "\" and \"" + name
                        + "\": letter case and spacing don't tell columns apart. Rename one, and load it again.");
            }
            usable.add(name);
        }
        return List.copyOf(usable);
    }

    /** @param position names a column that has no name */
    public static String usable(String typed, int position) {
        String name = ColumnNames.trim(typed).replaceAll("[\\p{Cntrl}\\p{Cs}]+", " ");
        if (name.isBlank()) {
            return "_column_" + position;
        }
        return ColumnNames.ofFile(name);
    }
}
