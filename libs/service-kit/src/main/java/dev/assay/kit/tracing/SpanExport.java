package dev.assay.kit.tracing;

import dev.assay.kit.config.ServiceConfig;
import io.opentelemetry.exporter.otlp.http.trace.OtlpHttpSpanExporter;
import io.opentelemetry.exporter.zipkin.ZipkinSpanExporter;
import io.opentelemetry.sdk.trace.export.SpanExporter;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.net.URI;

/** Sends spans over OTLP; or in Zipkin's format, to a Jaeger that predates OTLP; or nowhere. */
@Singleton
public class SpanExport {
    @Produces
    @Singleton
    SpanExporter exporter(ServiceConfig config) {
        return config.tracing()
                .otlpUrl()
                .map(SpanExport::otlp)
                .or(() -> config.tracing().zipkinUrl().map(SpanExport::zipkin))
                .orElseGet(SpanExporter::composite);
    }

    private static SpanExporter otlp(URI url) {
        URI traces = url.getPath().length() > 1 ? url : url.resolve("/v1/traces");
        return OtlpHttpSpanExporter.builder().setEndpoint(traces.toString()).build();
    }

    private static SpanExporter zipkin(URI url) {
        return ZipkinSpanExporter.builder().setEndpoint(url.toString()).build();
    }
}
