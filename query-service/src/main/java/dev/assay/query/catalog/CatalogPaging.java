package dev.assay.query.catalog;

import dev.assay.api.Page;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.UriInfo;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** The query parameters of the catalog's lists. The token is the last name of the page before. */
public class CatalogPaging {
    private static final int USUAL_SIZE = Page.LARGEST;

    @RestQuery
    public @Nullable String pageSize;

    @Context
    public @Nullable UriInfo uri;

    /** A client asks for pages with a token, which is empty at first. Without one, it must get the whole list. */
    Page<String> of(Stream<String> names, Predicate<String> listed) {
        String token = Objects.requireNonNull(uri).getQueryParameters().getFirst("pageToken");
        if (pageSize != null && !pageSize.matches("0*[1-9][0-9]{0,8}")) {
            throw new AssayException(ErrorCode.BAD_REQUEST, "pageSize must be a whole number, from 1.");
        }
        int size = token == null ? Integer.MAX_VALUE : pageSize == null ? USUAL_SIZE : Integer.parseInt(pageSize);
        return Page.of(
                names.filter(name -> token == null || name.compareTo(token) > 0)
                        .sorted()
                        .filter(listed)
                        .limit(size + 1L)
                        .toList(),
                size,
                Function.identity());
    }
}
