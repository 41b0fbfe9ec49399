package dev.assay.sealing;

import java.util.Collection;
import java.util.Map;

/** Gives the keys that cells are sealed under, making each when it is first asked for. */
public interface KeyIssuer extends Keyring {
    /** By id. A person who has been erased is left out. */
    Map<String, SealKey> ofPeople(String kind, Collection<String> ids);

    /** For what cannot be attributed to anyone. */
    SealKey ofDataset(String dataset);
}
