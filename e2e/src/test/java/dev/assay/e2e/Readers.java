package dev.assay.e2e;

import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Dashboards that ask the same again and again, one statement each time, and keep every answer. */
final class Readers implements AutoCloseable {
    private final Stack stack;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<Future<?>> polling = new ArrayList<>();
    private final List<Analyst> analysts = new ArrayList<>();
    private volatile boolean open = true;

    private interface Question {
        String answer() throws Exception;
    }

    Readers(Stack stack) {
        this.stack = stack;
    }

    /** The list grows until this is closed. */
    List<String> ofQuery(String sql) {
        return poll(() -> stack.rows(sql).get(0));
    }

    List<String> ofPostgres(String sql) throws IOException, SQLException {
        Analyst analyst = new Analyst(stack);
        analysts.add(analyst);
        return poll(() -> analyst.rows(sql).get(0));
    }

    private List<String> poll(Question question) {
        List<String> answers = new CopyOnWriteArrayList<>();
        polling.add(threads.submit(() -> {
            while (open) {
                answers.add(question.answer());
                Thread.sleep(100);
            }
            return null;
        }));
        return answers;
    }

    /** Fails if a question did. */
    @Override
    public void close() throws InterruptedException, ExecutionException, SQLException {
        open = false;
        threads.shutdown();
        for (Future<?> reader : polling) {
            reader.get();
        }
        for (Analyst analyst : analysts) {
            analyst.close();
        }
    }
}
