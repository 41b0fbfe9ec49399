package dev.assay.sealing;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The keys of a temporary lake. */
public final class MemoryKeys implements KeyIssuer {
    private final Map<List<String>, Long> ids = new HashMap<>();
    private final Map<Long, SealKey> live = new HashMap<>();
    private final String maskSecret = UUID.randomUUID().toString();
    private long lastId;

    @Override
    public synchronized Map<Long, SealKey> find(Collection<Long> wanted) {
        return wanted.stream()
                .distinct()
                .flatMap(id -> Stream.ofNullable(live.get(id)))
                .collect(Collectors.toMap(SealKey::id, key -> key));
    }

    @Override
    public String maskSecret() {
        return maskSecret;
    }

    @Override
    public synchronized Map<String, SealKey> ofPeople(String kind, Collection<String> people) {
        Map<String, SealKey> keys = new HashMap<>();
        people.forEach(person -> of(List.of(kind, person)).ifPresent(key -> keys.put(person, key)));
        return keys;
    }

    @Override
    public synchronized SealKey ofDataset(String dataset) {
        return of(List.of(dataset)).orElseThrow();
    }

    /** The number of the person's key, if they have one. */
    public synchronized List<Long> keysOf(String kind, String person) {
        return Stream.ofNullable(ids.get(List.of(kind, person)))
                .filter(live::containsKey)
                .toList();
    }

    public synchronized void erase(String kind, String person) {
        of(List.of(kind, person)).ifPresent(key -> live.remove(key.id()));
    }

    private Optional<SealKey> of(List<String> owner) {
        return Optional.ofNullable(live.get(ids.computeIfAbsent(owner, first -> {
            long id = ++lastId;
            live.put(id, new SealKey(id, SealKey.random(SealKey.BYTES)));
            return id;
        })));
    }
}
