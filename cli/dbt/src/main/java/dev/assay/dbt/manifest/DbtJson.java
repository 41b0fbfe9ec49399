package dev.assay.dbt.manifest;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Reads the files that dbt writes. */
final class DbtJson {
    static final ObjectMapper READER = reader();

    private DbtJson() {}

    static <T> T read(Path file, Class<T> type) {
        try {
            T read = READER.readValue(file.toFile(), type);
            if (read == null) {
                throw new IOException("it is empty");
            }
            return read;
        } catch (IOException e) {
            String cause = e instanceof JsonProcessingException json ? json.getOriginalMessage() : e.getMessage();
            throw new AssayException(
                    ErrorCode.FILE_UNREADABLE,
                    file + " is not as dbt writes it ("
                            + String.valueOf(cause).lines().findFirst().orElse("") + "). " + DbtProject.COMPILE,
                    e);
        }
    }

    private static ObjectMapper reader() {
        ObjectMapper mapper = Json.configure(JsonMapper.builder()
                .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
                .enable(DeserializationFeature.ACCEPT_SINGLE_VALUE_AS_ARRAY)
                .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
                .build());
        for (Class<?> type : List.of(String.class, List.class, Map.class)) {
            mapper.configOverride(type).setSetterInfo(JsonSetter.Value.forValueNulls(Nulls.AS_EMPTY));
        }
        return mapper;
    }
}
