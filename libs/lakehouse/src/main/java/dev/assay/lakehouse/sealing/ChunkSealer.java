package dev.assay.lakehouse.sealing;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Seals a chunk of cells, asking for all their keys at once.
 *
 * @param owners whose ids follow the value in each row
 */
public record ChunkSealer(Sealing sealing, List<Sealing.Subject> owners, KeyIssuer keys) {

    public List<@Nullable String> seal(List<List<@Nullable String>> rows) {
        List<List<Optional<String>>> ids = new ArrayList<>();
        List<Map<String, SealKey>> known = new ArrayList<>();
        for (int owner = 0; owner < owners.size(); owner++) {
            Sealing.Subject subject = owners.get(owner);
            int place = owner + 1;
            ids.add(rows.stream().map(row -> subject.idIn(row.get(place))).toList());
            known.add(keys.ofPeople(
                    subject.kind(),
                    ids.get(owner).stream().flatMap(Optional::stream).collect(Collectors.toSet())));
        }
        SealKey unattributed = keys.ofDataset(sealing.dataset());
        CellCipher cipher = new CellCipher();
        List<@Nullable String> sealed = new ArrayList<>();
        for (int row = 0; row < rows.size(); row++) {
            List<SealKey> own = new ArrayList<>();
            boolean erased = false;
            for (int owner = 0; owner < owners.size(); owner++) {
                Optional<String> id = ids.get(owner).get(row);
                Optional<SealKey> key = id.map(known.get(owner)::get);
                key.ifPresent(own::add);
                erased |= id.isPresent() && key.isEmpty();
            }
            String value = Objects.requireNonNull(rows.get(row).get(0));
            if (erased) {
                sealed.add(CellCipher.erased(CellCipher.OF_PEOPLE));
            } else {
                sealed.add(
                        own.isEmpty()
                                ? cipher.seal(CellCipher.OF_DATASET, List.of(unattributed), value)
                                : cipher.seal(CellCipher.OF_PEOPLE, own, value));
            }
        }
        return sealed;
    }
}
