package dev.assay.cli.shell;

import dev.assay.client.ApiClient;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** A command, which returns its exit status. */
public abstract class Subcommand implements Callable<Integer> {
    protected static final int DONE = 0;
    protected static final int SAID_NO = 1;

    @Spec
    private CommandSpec spec;

    protected final Shell shell() {
        return (Shell) ((Supplier<?>) spec.root().userObject()).get();
    }

    protected final Terminal terminal() {
        return shell().terminal();
    }

    protected final ApiClient api() {
        return shell().api();
    }
}
