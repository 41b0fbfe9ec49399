package dev.assay.e2e;

import java.nio.file.Path;
import java.util.List;
import java.util.function.BiFunction;

/**
 * One thing that a user asks for while faults fire. The tables that all of them leave do not depend on their order, but
 * for that of one dataset's batches.
 */
interface Job {
    enum Kind {
        LOAD,
        DELIVERY,
        BLOCKED_DELIVERY,
        PULL,
        ENVIRONMENT_APPLY,
        ENVIRONMENT_DIFF,
        ENVIRONMENT_PROMOTE,
        ENVIRONMENT_DROP,
        /** Nobody asks for one: it is a step of another job's run. */
        INCREMENTAL_BUILD,
        APPLY,
        ERASURE,
        UPKEEP,
        BACKUP
    }

    Kind kind();

    default String name() {
        return toString();
    }

    /** Jobs of one lane are done one after another. */
    String lane();

    /** The command that does it, on the copy of the project whose names end in {@code twin}. */
    List<Object> command(Stack stack, String twin);

    /** @param repeated whether an earlier try broke off, and so may have done the work */
    default void check(Result result, boolean repeated, Clients clients) {
        result.exits(0);
    }

    /** One that is acknowledged once its files have landed. Its run goes on by itself. */
    interface Landing extends Job {
        /** The rows in each of its files. */
        int ROWS = 8;

        List<String> datasets();

        String fileOf(String dataset);

        /** Of whoever waits for its run. */
        default int exitStatus() {
            return 0;
        }
    }

    /** @param project writes its files, given the twin, and gives their folder */
    record Apply(String lane, String name, BiFunction<Stack, String, Path> project) implements Job {
        @Override
        public Kind kind() {
            return Kind.APPLY;
        }

        @Override
        public List<Object> command(Stack stack, String twin) {
            return List.of("apply", project.apply(stack, twin));
        }
    }

    record Erase(int person) implements Job {
        @Override
        public Kind kind() {
            return Kind.ERASURE;
        }

        @Override
        public String lane() {
            return "erasures";
        }

        @Override
        public List<Object> command(Stack stack, String twin) {
            return List.of("erase", "buyer" + twin, "p" + person);
        }
    }

    record Backup() implements Job {
        static Path folderOf(Stack stack) {
            return stack.folder.resolve("backup");
        }

        @Override
        public Kind kind() {
            return Kind.BACKUP;
        }

        @Override
        public String lane() {
            return "backups";
        }

        @Override
        public List<Object> command(Stack stack, String twin) {
            return List.of("backup", folderOf(stack));
        }
    }

    record Maintain() implements Job {
        @Override
        public Kind kind() {
            return Kind.UPKEEP;
        }

        @Override
        public String lane() {
            return "upkeep";
        }

        @Override
        public List<Object> command(Stack stack, String twin) {
            return List.of("maintain");
        }
    }
}
