package dev.assay.notifications;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.time.Clock;

final class Failures {
    private Failures() {}

    static SendFailure of(NotifySettings settings, Clock clock, String target) {
        SendFailure failure = catchThrowableOfType(
                SendFailure.class,
                () -> new Channels(settings, clock).send(Samples.attempt(target, Samples.event("blocked"))));
        assertThat(failure).as("the failure of a send to %s", target).isNotNull();
        return failure;
    }
}
