package dev.assay.e2e;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** When each fault lasted, and each job. It is also written to a file, to be read beside the services' logs. */
final class Timeline {
    private static final Pattern ERROR_CODE = Pattern.compile("\"code\" : \"(\\w+)");

    final Path file;

    private final List<Struck> faults = new ArrayList<>();
    private final List<Done> jobs = new ArrayList<>();
    private final Map<String, Integer> setbacks = new TreeMap<>();
    private @Nullable String firing;

    record Period(Instant from, Instant to) {
        static Period since(Instant from) {
            return new Period(from, Instant.now());
        }

        boolean overlaps(Period other) {
            return !from.isAfter(other.to) && !other.from.isAfter(to);
        }
    }

    private record Struck(int number, String name, Period period) {}

    private record Done(Job.Kind kind, Period period) {}

    Timeline(Path file) {
        this.file = file;
    }

    synchronized void firing(String fault) {
        firing = faults.size() + 1 + " (" + fault + ")";
        write(Instant.now() + " fault " + firing + " begins");
    }

    synchronized void fired(String fault, Period period) {
        faults.add(new Struck(faults.size() + 1, fault, period));
        write(period.to() + " fault " + firing + " has lasted since " + period.from());
        firing = null;
    }

    synchronized void job(Job.Kind kind, String name, Period period) {
        jobs.add(new Done(kind, period));
        write(period.to() + " " + kind + " " + name + " has lasted since " + period.from());
    }

    synchronized void setBack(Job job, Result result) {
        Matcher code = ERROR_CODE.matcher(result.out());
        setbacks.merge(code.find() ? code.group(1) : "no code", 1, Integer::sum);
        write(Instant.now() + " " + job.kind() + " " + job.name() + " is repeated after: "
                + String.join(" ", (result.err().isBlank() ? result.out() : result.err()).split("\\s+")));
    }

    /** By error code. Repeating a command also hides an error that no fault explains. */
    synchronized Map<String, Integer> setbacks() {
        return new TreeMap<>(setbacks);
    }

    synchronized List<String> faultsSince(Instant time) {
        return Stream.concat(
                        faults.stream()
                                .filter(fault -> fault.period().to().isAfter(time))
                                .map(fault -> fault.number() + " (" + fault.name() + ")"),
                        Stream.ofNullable(firing))
                .toList();
    }

    synchronized long count(Job.Kind kind) {
        return jobs.stream().filter(job -> job.kind() == kind).count();
    }

    /** The name of each fault that lasted while a job of one of these kinds was under way. */
    synchronized List<String> faultsDuring(Set<Job.Kind> kinds) {
        return faults.stream()
                .filter(fault -> jobs.stream()
                        .anyMatch(job ->
                                kinds.contains(job.kind()) && job.period().overlaps(fault.period())))
                .map(Struck::name)
                .toList();
    }

    private void write(String line) {
        try {
            Files.writeString(file, line + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
