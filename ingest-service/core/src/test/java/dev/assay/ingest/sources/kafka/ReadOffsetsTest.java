package dev.assay.ingest.sources.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.api.batches.Feed.Offsets;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ReadOffsetsTest {
    @Test
    void whateverRangesAreAskedForEachOffsetIsReadOnce() {
        Random random = new Random(7);
        for (int trial = 0; trial < 300; trial++) {
            ReadOffsets read = ReadOffsets.NONE;
            List<BitSet> taken = List.of(new BitSet(), new BitSet());
            for (int step = 0; step < 12; step++) {
                int from = random.nextInt(40);
                int until = from + random.nextInt(12);
                Offsets wanted = new Offsets("t", random.nextInt(2), from, until);
                BitSet partition = taken.get(wanted.partition());
                BitSet expected = (BitSet) partition.clone();
                expected.set(from, until);
                read = read.with(ReadOffsets.part(wanted, from, from));
                for (Offsets gap : read.gapsIn(wanted)) {
                    assertThat(partition
                                    .get((int) gap.from(), (int) gap.until())
                                    .isEmpty())
                            .isTrue();
                    partition.set((int) gap.from(), (int) gap.until());
                    read = read.with(gap);
                }
                assertThat(partition).isEqualTo(expected);
            }
        }
    }
}
