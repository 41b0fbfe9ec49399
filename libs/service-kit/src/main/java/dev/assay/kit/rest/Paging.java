package dev.assay.kit.rest;

import dev.assay.api.Page;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import jakarta.ws.rs.DefaultValue;
import java.util.Comparator;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** The query parameters of every list. */
public class Paging {
    @RestQuery
    @DefaultValue("100")
    public int limit;

    @RestQuery
    public @Nullable String after;

    public int size() {
        if (limit < 1 || limit > Page.LARGEST) {
            throw new AssayException(ErrorCode.BAD_REQUEST, "limit must be from 1 to " + Page.LARGEST + ".");
        }
        return limit;
    }

    /** For lists by falling number: the page holds those below this one. */
    public long below() {
        if (after != null && !after.matches("[0-9]{1,18}")) {
            throw new AssayException(ErrorCode.BAD_REQUEST, "after must be the `next` of the page before.");
        }
        return after == null ? Long.MAX_VALUE : Long.parseLong(after);
    }

    /** A page of a list that is in memory, in the order of its names. */
    public <T> Page<T> byName(Stream<T> all, Function<T, String> name) {
        return Page.of(
                all.filter(item -> after == null || name.apply(item).compareTo(after) > 0)
                        .sorted(Comparator.comparing(name))
                        .limit(size() + 1L)
                        .toList(),
                size(),
                name);
    }
}
