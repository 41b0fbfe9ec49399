package dev.assay.e2e;

import static dev.assay.e2e.SharedStack.stack;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedStack.class)
class ManyPeopleIT {
    @Test
    void amongThousandsOfNewPeopleAKnownOneKeepsTheirKeyAndAnErasedOneStaysOut() {
        stack.assay(
                        "apply",
                        stack.project("voters", "name: id, logicalType: string, customProperties: {subject: voter}"))
                .exits(0);
        stack.load("voters", "id\nv7\nv8\n").exits(0);
        stack.assay("erase", "voter", "v8").exits(0);

        stack.load(
                        "voters",
                        IntStream.range(0, 10_000)
                                .mapToObj(i -> "v" + i)
                                .collect(Collectors.joining("\n", "id\n", "\n")))
                .exits(0)
                .says("9,999 inserted", "1 erased");
        stack.assay("erase", "voter", "v7").exits(0);

        assertThat(stack.rows("SELECT count(*), count(DISTINCT id), count_if(id IN ('v7', 'v8')) FROM silver.voters"))
                .containsExactly("9998,9998,0");
    }
}
