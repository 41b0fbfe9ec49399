package dev.assay.kit.temporal;

import dev.assay.core.Json;
import io.temporal.common.converter.DataConverter;
import io.temporal.common.converter.DefaultDataConverter;
import io.temporal.common.converter.JacksonJsonPayloadConverter;

/** Workflows' inputs and results are the same JSON as the REST APIs'. */
public final class Payloads {
    public static final DataConverter CONVERTER = DefaultDataConverter.newDefaultInstance()
            .withPayloadConverterOverrides(new JacksonJsonPayloadConverter(Json.MAPPER));

    private Payloads() {}
}
