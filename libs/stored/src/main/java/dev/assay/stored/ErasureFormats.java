package dev.assay.stored;

import dev.assay.api.privacy.ErasureList;
import dev.assay.api.privacy.ErasureList.Erased;

public final class ErasureFormats {
    private static final Codec<Erased> ERASED = Codec.object(in -> new Erased(
            in.get("kind", Erased::kind, Codec.TEXT), in.get("subjects", Erased::subjects, Codec.TEXT.list())));

    public static final StoredFormat<ErasureList> LIST = new StoredFormat<>(
            "erasures",
            1,
            Codec.object(in -> new ErasureList(
                    in.get("installation", ErasureList::installation, Codec.TEXT),
                    in.get("erasures", ErasureList::erasures, ERASED.list()))));

    private ErasureFormats() {}
}
