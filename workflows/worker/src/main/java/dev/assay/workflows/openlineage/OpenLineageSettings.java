package dev.assay.workflows.openlineage;

import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import java.net.URI;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Where OpenLineage events go.
 *
 * @param namespace of every job, and of the datasets that have no location
 */
record OpenLineageSettings(URI url, @Nullable String apiKey, String namespace) {
    private static final String URL = "ASSAY_OPENLINEAGE_URL";
    private static final String API_KEY = "ASSAY_OPENLINEAGE_API_KEY";
    private static final String NAMESPACE = "ASSAY_OPENLINEAGE_NAMESPACE";

    /** Empty if there is no endpoint. */
    static Optional<OpenLineageSettings> from(Map<String, String> environment) {
        Function<String, Optional<String>> variable = name ->
                Optional.ofNullable(environment.get(name)).map(String::strip).filter(value -> !value.isEmpty());
        return variable.apply(URL)
                .map(url -> new OpenLineageSettings(
                        url(url),
                        variable.apply(API_KEY).map(OpenLineageSettings::key).orElse(null),
                        variable.apply(NAMESPACE).orElse("assay")));
    }

    /** The client adds the standard's path only to a URL that has none, not even a slash. */
    private static URI url(String text) {
        try {
            URI url = URI.create(text.replaceFirst("^(https?://[^/]+)/$", "$1"));
            if (text.matches("https?://.*") && url.getHost() != null && url.getUserInfo() == null) {
                return url;
            }
        } catch (IllegalArgumentException e) {
            // The same advice as for any other text that is no URL.
        }
        throw new AssayException(
                ErrorCode.SETTING_INVALID,
                URL + " must be like https://lineage.example.com, with no password: a key goes in " + API_KEY + ".");
    }

    private static String key(String text) {
        if (!text.matches("\\p{Graph}+")) {
            throw new AssayException(
                    ErrorCode.SETTING_INVALID, API_KEY + " has characters that no key has. Copy it again.");
        }
        return text;
    }

    @Override
    public String toString() {
        return url.getAuthority();
    }
}
