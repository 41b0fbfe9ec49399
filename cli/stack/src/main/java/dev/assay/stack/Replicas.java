package dev.assay.stack;

import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Service;
import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** How many processes each service has. The home remembers them by their records. */
record Replicas(Map<Service, Integer> counts) {
    static final String SETTING = "ASSAY_REPLICAS";

    private static final int MOST = 9;
    private static final Pattern ENTRY = Pattern.compile("\\s*([a-z-]+)\\s*=\\s*([1-9])\\s*");

    /** The first has the service's name and port. Each further one has the same place in the next block of ports. */
    record Replica(Service service, int number) {
        String name() {
            return service.moduleName() + (number == 1 ? "" : "-" + number);
        }

        PortBlock ports(PortBlock stack) {
            return new PortBlock(stack.first() + (number - 1) * PortBlock.SIZE);
        }
    }

    static Replicas parse(String text) {
        Map<Service, Integer> counts = new EnumMap<>(Service.class);
        for (String entry : text.split(",", -1)) {
            Matcher parts = ENTRY.matcher(entry);
            Optional<Service> service = Stream.of(Service.values())
                    .filter(each -> parts.matches() && each.moduleName().equals(parts.group(1)))
                    .findFirst();
            if (service.isEmpty() || counts.put(service.get(), Integer.valueOf(parts.group(2))) != null) {
                throw new AssayException(
                        ErrorCode.SETTING_INVALID,
                        "%s is \"%s\", but it must give services 1 to %d processes each, as in silver-service=2,workflows=2."
                                .formatted(SETTING, text, MOST));
            }
        }
        return new Replicas(counts);
    }

    /** Those that were started last. */
    static Replicas onRecord(ProcessTable processes) {
        Map<Service, Integer> counts = new EnumMap<>(Service.class);
        for (Service service : Service.values()) {
            IntStream.rangeClosed(2, MOST)
                    .filter(number -> processes.knows(new Replica(service, number).name()))
                    .forEach(number -> counts.put(service, number));
        }
        return new Replicas(counts);
    }

    List<Replica> of(Collection<Service> services) {
        return services.stream()
                .flatMap(service -> IntStream.rangeClosed(1, counts.getOrDefault(service, 1))
                        .mapToObj(number -> new Replica(service, number)))
                .toList();
    }
}
