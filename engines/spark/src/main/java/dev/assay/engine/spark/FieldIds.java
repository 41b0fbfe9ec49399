package dev.assay.engine.spark;

import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.Iterator;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;

/** Writes Iceberg's field ids into a Parquet file's footer. Spark can give none to the items of a list or a map. */
final class FieldIds {
    private static final int TAIL_BYTES = 8;

    private FieldIds() {}

    /** @param schema has the file's columns, in the file's order */
    static void stamp(Path file, Schema schema) throws IOException {
        try (RandomAccessFile parquet = new RandomAccessFile(file.toFile(), "rw")) {
            parquet.seek(parquet.length() - TAIL_BYTES);
            byte[] old = new byte[Integer.reverseBytes(parquet.readInt())];
            int magic = parquet.readInt();
            long start = parquet.length() - TAIL_BYTES - old.length;
            parquet.seek(start);
            parquet.readFully(old);

            FileMetaData footer = Util.readFileMetaData(new ByteArrayInputStream(old));
            Iterator<SchemaElement> elements = footer.getSchema().listIterator(1);
            schema.columns().forEach(column -> stamp(elements, column));
            ByteArrayOutputStream stamped = new ByteArrayOutputStream();
            Util.writeFileMetaData(footer, stamped);

            parquet.setLength(start);
            parquet.seek(start);
            parquet.write(stamped.toByteArray());
            parquet.writeInt(Integer.reverseBytes(stamped.size()));
            parquet.writeInt(magic);
        }
    }

    /** A footer lists its schema depth first. */
    private static void stamp(Iterator<SchemaElement> elements, NestedField field) {
        SchemaElement element = elements.next();
        if (!element.getName().equals(field.name())) {
            throw new AssayException(
                    ErrorCode.AUDIT_FAILED,
                    "Spark wrote a column " + element.getName() + " in place of " + field.name()
                            + ", so nothing was published. Please report this.");
        }
        element.setField_id(field.fieldId());
        if (field.type().isListType() || field.type().isMapType()) {
            // The repeated group around the items has no id.
            elements.next();
        }
        if (field.type().isNestedType()) {
            field.type().asNestedType().fields().forEach(part -> stamp(elements, part));
        }
    }
}
