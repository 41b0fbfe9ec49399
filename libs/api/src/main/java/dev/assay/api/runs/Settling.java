package dev.assay.api.runs;

import java.util.List;

/**
 * What became of the rows that were to be corrected or dismissed.
 *
 * @param rows those that the runs settle
 * @param unedited they came back as they were, and stay in quarantine
 * @param repeated they were settled in this very way before
 * @param erased they are of someone who has been erased since
 * @param restoredCells they differed only in ways in which spreadsheets change cells, and keep their stored text
 * @param runs one for each batch whose rows are settled
 */
public record Settling(long rows, long unedited, long repeated, long erased, long restoredCells, List<Run> runs) {

    public Settling by(List<Run> started) {
        return new Settling(rows, unedited, repeated, erased, restoredCells, started);
    }
}
