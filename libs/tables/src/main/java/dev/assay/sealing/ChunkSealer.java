package dev.assay.sealing;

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
        for (int i = 0; i < owners.size(); i++) {
            Sealing.Subject subject = owners.get(i);
            int place = i + 1;
            ids.add(rows.stream().map(row -> subject.idIn(row.get(place))).toList());
            known.add(keys.ofPeople(
                    subject.kind(),
                    ids.get(i).stream().flatMap(Optional::stream).collect(Collectors.toSet())));
        }
        SealKey unattributed = keys.ofDataset(sealing.dataset());
        String owner =
                owners.stream().allMatch(Sealing.Subject::ownsRow) ? CellCipher.OF_PEOPLE : CellCipher.OF_DATASET;
        CellCipher cipher = new CellCipher();
        List<@Nullable String> sealed = new ArrayList<>();
        for (int row = 0; row < rows.size(); row++) {
            List<SealKey> own = new ArrayList<>();
            boolean erased = false;
            for (int i = 0; i < owners.size(); i++) {
                Optional<String> id = ids.get(i).get(row);
                Optional<SealKey> key = id.map(known.get(i)::get);
                key.ifPresent(own::add);
                erased |= id.isPresent() && key.isEmpty();
            }
            String value = Objects.requireNonNull(rows.get(row).get(0));
            if (erased) {
                sealed.add(CellCipher.erased(owner));
            } else {
                sealed.add(
                        own.isEmpty()
                                ? cipher.seal(CellCipher.OF_DATASET, List.of(unattributed), value)
                                : cipher.seal(owner, own, value));
            }
        }
        return sealed;
    }
}
