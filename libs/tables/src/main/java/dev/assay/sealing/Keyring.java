package dev.assay.sealing;

import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import java.util.Collection;
import java.util.Map;

/** The keys that open sealed cells. ingest-service keeps them. */
public interface Keyring {
    /** For a process that has no business with personal data. */
    Keyring NONE = new Keyring() {
        @Override
        public Map<Long, SealKey> find(Collection<Long> ids) {
            throw refusal();
        }

        @Override
        public String maskSecret() {
            throw refusal();
        }

        private AssayException refusal() {
            return new AssayException(ErrorCode.FORBIDDEN, "This process has no keys to personal data.");
        }
    };

    /** One that is left out has been destroyed. Any other failure throws, or it would pass for an erasure. */
    Map<Long, SealKey> find(Collection<Long> ids);

    /** What the mask {@code hash} is keyed with, in every table. */
    String maskSecret();
}
