package dev.assay.notifications;

import java.time.Duration;

/** Why an attempt failed, in words fit for the delivery log. It has no cause, as a cause may quote a secret. */
final class SendFailure extends Exception {
    private static final int LONGEST = 500;

    private final boolean permanent;
    private final Duration retryAfter;

    private SendFailure(String reason, boolean permanent, Duration retryAfter) {
        super(PlainText.oneLine(reason, LONGEST));
        this.permanent = permanent;
        this.retryAfter = retryAfter;
    }

    static SendFailure permanent(String reason) {
        return new SendFailure(reason, true, Duration.ZERO);
    }

    static SendFailure passing(String reason) {
        return passing(reason, Duration.ZERO);
    }

    static SendFailure passing(String reason, Duration retryAfter) {
        return new SendFailure(reason, false, retryAfter);
    }

    boolean isPermanent() {
        return permanent;
    }

    /** How long the target asked to be left alone; zero if it did not. */
    Duration retryAfter() {
        return retryAfter;
    }

    String reason() {
        return String.valueOf(getMessage());
    }
}
