package dev.assay.stack;

import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The account that runs PostgreSQL: the caller's own, except for root, whom PostgreSQL refuses. */
final class PostgresAccount {
    private static final int NOBODY = 65_534;

    /**
     * Ways for the account to reach its files, the weakest first. A capability lets it pass through folders that only root
     * may enter, so that nobody's permissions need change; containers often lack the first and have the second.
     */
    private static final List<List<String>> PASSES =
            List.of(List.of(), keeping("dac_read_search"), keeping("dac_override"));

    private final boolean root;
    private final int id;

    private PostgresAccount(boolean root, int id) {
        this.root = root;
        this.id = id;
    }

    /** Data that belongs to an ordinary user stays theirs when root starts it. */
    static PostgresAccount forData(Path data) throws IOException {
        boolean root = Disk.POSIX && new Command(List.of("id", "-u")).output().equals(Optional.of("0"));
        int owner = root && Files.exists(data) ? owner(data) : 0;
        return new PostgresAccount(root, owner == 0 ? NOBODY : owner);
    }

    void own(Path path) throws IOException {
        if (root && owner(path) != id) {
            for (Path each : Disk.tree(path)) {
                Files.setAttribute(each, "unix:uid", id, LinkOption.NOFOLLOW_LINKS);
            }
        }
    }

    /** A command that runs the program on the data folder as this account. */
    Command command(Path program, Path data, List<String> arguments) {
        List<String> words = new ArrayList<>(root ? switchUser(program, data) : List.of());
        words.addAll(List.of(program.toString(), "-D", data.toString()));
        words.addAll(arguments);
        return new Command(words);
    }

    private List<String> switchUser(Path program, Path data) {
        String setpriv = Platform.systemTool("setpriv")
                .orElseThrow(
                        () -> new AssayException(
                                ErrorCode.STACK_FAILED,
                                "PostgreSQL refuses to run as root, and setpriv is missing. Install util-linux, or run Assay as an ordinary user."));
        for (List<String> pass : PASSES) {
            List<String> prefix = new ArrayList<>(
                    List.of(setpriv, "--reuid=" + id, "--regid=" + NOBODY, "--clear-groups", "--no-new-privs"));
            prefix.addAll(pass);
            List<String> trial = new ArrayList<>(prefix);
            trial.addAll(
                    List.of("sh", "-c", "test -r \"$1\" && test -w \"$2\"", "sh", program.toString(), data.toString()));
            if (new Command(trial).output().isPresent()) {
                return prefix;
            }
        }
        throw new AssayException(
                ErrorCode.STACK_FAILED,
                ("PostgreSQL refuses to run as root, and user %d can't reach %s and %s. "
                                + "Set ASSAY_HOME to a folder that every user may enter, or run Assay as an ordinary user.")
                        .formatted(id, program, data));
    }

    /** Without the secure bit, access(2) ignores the capability, and PostgreSQL can't find its own programs. */
    private static List<String> keeping(String capability) {
        return List.of(
                "--inh-caps=-all,+" + capability, "--ambient-caps=+" + capability, "--securebits=+no_setuid_fixup");
    }

    private static int owner(Path path) throws IOException {
        return (Integer) Files.getAttribute(path, "unix:uid");
    }
}
