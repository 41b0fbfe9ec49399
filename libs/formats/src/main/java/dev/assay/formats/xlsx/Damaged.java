package dev.assay.formats.xlsx;

import java.io.IOException;

/** A workbook breaks its format's rules. */
final class Damaged extends IOException {
    Damaged(String how) {
        super(how);
    }

    Damaged(Exception cause) {
        super(cause);
    }
}
