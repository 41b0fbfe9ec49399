package dev.assay.ingest.app.landing;

import static dev.assay.kit.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.api.Problem;
import dev.assay.api.runs.Backlog;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.kit.FakeServices;
import dev.assay.kit.HeldWork;
import dev.assay.kit.config.TestConfig;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class AdmissionTest {
    private final FakeServices services = new FakeServices();
    private final Admission admission = new Admission(
            services.client(), TestConfig.of(Map.of("ASSAY_MAX_BACKLOG", "3", "ASSAY_MAX_DATASET_BACKLOG", "2")));
    private final List<String> landed = new ArrayList<>();

    @BeforeEach
    void nothingWaits() {
        services.answer("/v1/backlog", Backlog.NONE);
    }

    @AfterEach
    void close() {
        services.close();
    }

    @Test
    void aFullDatasetIsTurnedAwayAndLeavesRoomForTheOthers() {
        services.answer("/v1/backlog", new Backlog(2, 0));
        services.answer("/v1/backlog?dataset=orders", new Backlog(2, 2));

        assertRefused(ErrorCode.BUSY, () -> land("Orders"))
                .hasMessageContainingAll("orders has", "ASSAY_MAX_DATASET_BACKLOG allows (2)");
        land("shelves");

        assertThat(landed).containsExactly("shelves");
    }

    @Test
    void aFullStackTurnsAwayADatasetThatHasNothingWaiting() {
        services.answer("/v1/backlog", new Backlog(3, 0));

        assertRefused(ErrorCode.BUSY, () -> land("orders")).hasMessageContaining("ASSAY_MAX_BACKLOG allows (3)");

        assertThat(landed).isEmpty();
    }

    @Test
    void requestsThatHaveNoRunYetCountUntilTheyEnd() {
        try (HeldWork unused = underWay("orders");
                HeldWork unusedToo = underWay("orders")) {
            assertRefused(ErrorCode.BUSY, () -> land("orders"));
            land("shelves");
        }
        land("orders");

        assertThat(landed).containsExactly("shelves", "orders");
    }

    @Test
    void theyAddToTheRunsThatAreOnRecord() {
        services.answer("/v1/backlog", new Backlog(1, 1));

        try (HeldWork unused = underWay("orders")) {
            assertRefused(ErrorCode.BUSY, () -> land("orders"));
        }
    }

    @Test
    void aLandingThatFailsGivesItsRoomBack() {
        for (int attempt = 0; attempt < 4; attempt++) {
            assertRefused(
                    ErrorCode.KEY_REUSED,
                    () -> admission.admit("orders", () -> {
                        throw new AssayException(ErrorCode.KEY_REUSED, "Other content.");
                    }));
        }
    }

    @Test
    void aBatchIsStoredWhileTheWorkflowsServiceIsDownButNotWhenItRefuses() {
        services.answer("/v1/backlog", Problem.of(ErrorCode.FORBIDDEN, "No."));
        assertRefused(ErrorCode.FORBIDDEN, () -> land("shelves"));

        services.answer("/v1/backlog", Problem.of(ErrorCode.UNREACHABLE, "It is down."));
        land("orders");

        assertThat(landed).containsExactly("orders");
    }

    private void land(String dataset) {
        admission.admit(dataset, () -> landed.add(dataset));
    }

    private HeldWork underWay(String dataset) {
        return new HeldWork(landing -> admission.admit(dataset, landing));
    }
}
