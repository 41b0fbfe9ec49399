package dev.assay.ingest.sources.folder;

import dev.assay.api.registry.DatasetEntry;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.TableName;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sorts files by the dataset that they are for. Whatever might be data and cannot be placed refuses the whole delivery. */
public final class DeliveryFiles {
    private static final Pattern TARGET = Pattern.compile("([^@]+)(?:@v?([0-9]{1,9}))?");
    private static final int DEEPEST = 32;
    private static final int MOST_NAMED = 10;

    private final Links links;
    private final UnaryOperator<String> nameNow;
    private final List<Path> emptyParts = new ArrayList<>();
    private final Map<String, String> writtenAs = new HashMap<>();
    private final Map<String, Part> parts = new TreeMap<>();
    private final List<String> notes = new ArrayList<>();
    private final List<String> faults = new ArrayList<>();

    public enum Links {
        FOLLOWED,
        REFUSED
    }

    /** @param origin the first file or folder that was named for the dataset */
    public record Part(String dataset, @Nullable Integer major, Path origin, List<Path> files) {}

    public DeliveryFiles(Links links) {
        this(links, UnaryOperator.identity());
    }

    /** @param nameNow gives the dataset that a name stands for, which is another if that has been renamed */
    public DeliveryFiles(Links links, UnaryOperator<String> nameNow) {
        this.links = links;
        this.nameNow = nameNow;
    }

    /** Each of its files and folders is named for its dataset, up to the first dot. */
    public DeliveryFiles addFolder(Path folder) {
        boolean complete = FileNames.isMarkedComplete(folder);
        for (Path child : children(folder)) {
            if (isData(child, complete)) {
                add(FileNames.of(child).replaceFirst("(?s)\\..*", ""), child, complete);
            }
        }
        return this;
    }

    /** @param target {@code orders} or {@code orders@2} */
    public DeliveryFiles add(String target, Path fileOrFolder) {
        add(target, fileOrFolder, false);
        return this;
    }

    /** Those that are named, whether or not they exist. */
    public List<String> datasets() {
        return List.copyOf(parts.keySet());
    }

    public List<String> notes() {
        if (emptyParts.isEmpty()) {
            return List.copyOf(notes);
        }
        // In one note, since a job may leave hundreds.
        String leftOut = "Left out for having no bytes: "
                + emptyParts.stream().limit(MOST_NAMED).map(Path::toString).collect(Collectors.joining(", "))
                + (emptyParts.size() > MOST_NAMED ? " and " + (emptyParts.size() - MOST_NAMED) + " more" : "")
                + ". If rows are missing, deliver all again.";
        return Stream.concat(notes.stream(), Stream.of(leftOut)).toList();
    }

    /** @throws AssayException naming all that is wrong, so that one correction is enough */
    public List<Part> parts(Function<String, DatasetEntry> registry) {
        List<String> wrong = new ArrayList<>(faults);
        for (Part part : parts.values()) {
            try {
                registry.apply(part.dataset())
                        .liveMajorsAmong(Stream.ofNullable(part.major()).toList());
            } catch (AssayException e) {
                if (e.code() != ErrorCode.UNKNOWN_DATASET) {
                    throw e;
                }
                wrong.add(forNoDataset(part.origin()) + " " + e.getMessage());
            }
        }
        if (wrong.isEmpty() && parts.isEmpty()) {
            wrong.add(
                    "There is no data file. A delivery has a file or a folder for each dataset, such as orders.csv or orders/.");
        }
        if (!wrong.isEmpty()) {
            throw new AssayException(
                    wrong.size() > faults.size() && !parts.isEmpty()
                            ? ErrorCode.UNKNOWN_DATASET
                            : ErrorCode.BAD_REQUEST,
                    "Nothing was delivered. " + String.join("\n", wrong.subList(0, Math.min(MOST_NAMED, wrong.size())))
                            + (wrong.size() > MOST_NAMED ? "\nAnd " + (wrong.size() - MOST_NAMED) + " more." : ""));
        }
        return List.copyOf(parts.values());
    }

    private void add(String target, Path origin, boolean complete) {
        Matcher name = TARGET.matcher(target.toLowerCase(Locale.ROOT));
        if (!name.matches() || !TableName.isValidName(name.group(1))) {
            faults.add(forNoDataset(origin));
            return;
        }
        String written = name.group(1);
        String dataset = nameNow.apply(written);
        int known = faults.size();
        List<Path> files = new ArrayList<>();
        gather(origin, complete, 0, files);
        if (files.isEmpty()) {
            if (FileNames.isMarkedComplete(origin)) {
                notes.add(origin + " is complete and has no data file, so " + dataset + " stays as it is.");
            } else if (faults.size() == known) {
                faults.add(origin
                        + " has no data file. If there are no rows, remove it, or give it a file with only a header.");
            }
            return;
        }
        Integer major = name.group(2) == null ? null : Integer.valueOf(name.group(2));
        Part part = parts.computeIfAbsent(dataset, any -> new Part(dataset, major, origin, new ArrayList<>()));
        if (!writtenAs.computeIfAbsent(dataset, any -> written).equals(written)) {
            faults.add(part.origin() + " and " + origin + " are both for " + dataset
                    + ", which has been renamed. Remove one, or give both one name.");
        } else if (!Objects.equals(part.major(), major)) {
            faults.add(
                    part.origin() + " and " + origin + " are for different majors of one dataset. Deliver them apart.");
        }
        part.files().addAll(files);
    }

    private void gather(Path path, boolean complete, int depth, List<Path> files) {
        if (links == Links.REFUSED && Files.isSymbolicLink(path)) {
            faults.add(path + " is a link, and a source follows none. Put a copy in its place.");
        } else if (depth > DEEPEST) {
            faults.add(path + " is over " + DEEPEST + " folders deep. Remove the link that leads back up.");
        } else if (Files.isDirectory(path)) {
            boolean marked = complete || FileNames.isMarkedComplete(path);
            children(path).stream()
                    .filter(child -> isData(child, marked))
                    .forEach(child -> gather(child, marked, depth + 1, files));
        } else if (!Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
            faults.add(path + " does not exist.");
        } else if (!Files.isRegularFile(path) || !Files.isReadable(path)) {
            faults.add(path + " is no file that may be read. Check its permissions.");
        } else if (!FileNames.isEmptyPart(path)) {
            files.add(path);
        } else if (complete || FileNames.isMarkedComplete(path.toAbsolutePath().resolveSibling("."))) {
            emptyParts.add(path);
        } else {
            faults.add(path + " has no bytes, and no _SUCCESS says that its writer has finished."
                    + " Wait for it or copy it again, or remove it if it is meant to have no rows.");
        }
    }

    /** @param complete whether its writer has said so, which makes anything unfinished a leftover */
    private boolean isData(Path path, boolean complete) {
        if (!complete && FileNames.isUnfinished(path)) {
            faults.add(path + " shows that its writer has not finished. Wait for it, or remove it if it is left over.");
        }
        // As in Spark, a partition's folder counts even if its column begins with an underscore.
        return !FileNames.isNoData(path) || (FileNames.of(path).matches("_.*=.*") && Files.isDirectory(path));
    }

    private List<Path> children(Path folder) {
        try (Stream<Path> children = Files.list(folder)) {
            return children.sorted().toList();
        } catch (IOException e) {
            faults.add(folder + " cannot be listed as a folder (" + e + ").");
            return List.of();
        }
    }

    private static String forNoDataset(Path origin) {
        return origin + " is for no known dataset: name it for one, or put _ before its name to leave it out.";
    }
}
