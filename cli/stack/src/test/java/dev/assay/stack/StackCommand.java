package dev.assay.stack;

import dev.assay.core.AssayException;
import java.nio.file.Path;

/** Drives a stack from a process of its own, as the command line does. Takes up, down or status, and the installation. */
public final class StackCommand {
    private StackCommand() {}

    public static void main(String[] arguments) {
        try {
            LocalStack stack = new LocalStack(StackSettings.fromEnvironment(System.getenv(), Path.of(arguments[1])));
            System.out.println(
                    switch (arguments[0]) {
                        case "up" -> stack.up(System.out::println);
                        case "down" -> stack.down();
                        default -> stack.status();
                    });
        } catch (AssayException e) {
            System.out.println(e.code() + ": " + e.getMessage());
            System.exit(3);
        }
    }
}
