package dev.assay.e2e;

import dev.assay.e2e.Job.Kind;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;

/** Chooses the jobs that faults fall among, and remembers them. */
final class Workload {
    /** From here on there is less beside what a fault is aimed at, since all takes longer as the batches add up. */
    private static final int EARLY_ROUNDS = 30;

    private final long seed;
    private final Clients clients;
    private final Bank bank;
    private final List<Job> jobs = new ArrayList<>();
    private final Map<String, Integer> numbers = new HashMap<>();
    private int states = 2;
    private int rate = 1;
    private int rounds;
    private boolean backingUp;

    /** The jobs that a fault is to fall in the midst of. */
    enum Aim {
        DELIVERIES(2000, Kind.DELIVERY, Kind.BLOCKED_DELIVERY),
        ENVIRONMENTS(
                4000, Kind.ENVIRONMENT_APPLY, Kind.ENVIRONMENT_DIFF, Kind.ENVIRONMENT_PROMOTE, Kind.ENVIRONMENT_DROP),
        PULLS(2500, Kind.PULL),
        LOADS(1200, Kind.LOAD);

        /** About as long as they take. */
        private final int millis;

        @SuppressWarnings("ImmutableEnumChecker")
        final Set<Kind> kinds;

        Aim(int millis, Kind... kinds) {
            this.millis = millis;
            this.kinds = Set.of(kinds);
        }
    }

    /** What one fault can set going. */
    final class Work {
        private final Aim aim;

        private Work(Aim aim) {
            this.aim = aim;
        }

        void begin() {
            rounds++;
            switch (aim) {
                case DELIVERIES -> deliver();
                case ENVIRONMENTS -> tryRate();
                case PULLS -> changeAndPull();
                case LOADS -> load(true, true);
            }
            beginRarerJobs();
        }

        void beginWithLoads() {
            begin();
            if (aim != Aim.LOADS) {
                boolean orders = next("beside") % 2 == 0;
                load(orders || rounds < EARLY_ROUNDS, !orders || rounds < EARLY_ROUNDS);
            }
        }

        /** Begins jobs, and returns at some moment at which one of those aimed at is under way. */
        void awaitMidst(Random random) throws InterruptedException {
            int longest = aim.millis;
            do {
                beginWithLoads();
                TimeUnit.MILLISECONDS.sleep(random.nextInt(longest));
                longest = longest / 2 + 1;
            } while (!isUnderWay());
        }

        boolean isUnderWay() {
            return clients.underWay().stream().anyMatch(job -> aim.kinds.contains(job.kind()));
        }
    }

    Workload(long seed, Clients clients, Bank bank) {
        this.seed = seed;
        this.clients = clients;
        this.bank = bank;
    }

    /** So that an environment has data to be built from, and every later change of the bank comes through its log. */
    void prepare() {
        List.of(Shop.apply(states), Billing.apply(rate), bank.apply(), bank.pull("run"))
                .forEach(this::begin);
        deliver();
        clients.awaitAll();
    }

    Work aimedAt(Aim aim, boolean withBackups) {
        backingUp = withBackups;
        return new Work(aim);
    }

    /** With a load that the last backup lacks, so that it has something to catch up with. */
    void finish() {
        clients.awaitLanes(new Job.Backup().lane());
        load(true, false);
        clients.awaitAll();
    }

    /** In the order in which they were begun. */
    <T extends Job> List<T> jobs(Class<T> type) {
        return jobs.stream().filter(type::isInstance).map(type::cast).toList();
    }

    /** Of the shop's last contract. */
    int states() {
        return states;
    }

    /** The last that was promoted. */
    int rate() {
        return rate;
    }

    private void load(boolean orders, boolean clicks) {
        if (orders) {
            int number = next("orders");
            begin(Shop.orders(number, states, random("orders", number)));
        }
        if (clicks) {
            int number = next("clicks");
            begin(Shop.clicks(number, random("clicks", number)));
        }
    }

    private void deliver() {
        int number = next("delivery");
        begin(Billing.Delivery.of(number, random("delivery", number)));
    }

    /** These wait for their runs, so their queue would grow while faults hold one up. */
    private void tryRate() {
        if (clients.backlog(EnvironmentJob.LANE) <= 3) {
            int tried = 1 + next("rate");
            boolean promoted = tried % 2 == 0;
            EnvironmentJob.lifeOf(tried, rate, promoted).forEach(this::begin);
            rate = promoted ? tried : rate;
        }
    }

    private void changeAndPull() {
        if (clients.backlog(Bank.LANE) <= 1) {
            Random random = random("pull", next("pull"));
            try {
                for (int left = 1 + random.nextInt(3); left > 0; left--) {
                    bank.change(random);
                }
            } catch (SQLException e) {
                throw new IllegalStateException(e);
            }
            begin(bank.pull("run"));
        }
    }

    private void beginRarerJobs() {
        int turn = rounds % (rounds < EARLY_ROUNDS ? 6 : 24);
        switch (turn) {
            case 1 -> begin(new Job.Maintain());
            case 3 -> begin(Shop.apply(++states));
            case 5 -> begin(new Job.Erase(random("erasure", next("erasure")).nextInt(Shop.PEOPLE)));
            default -> {}
        }
        Job backup = new Job.Backup();
        if (backingUp && turn % 2 == 1 && clients.backlog(backup.lane()) == 0) {
            begin(backup);
        }
    }

    private void begin(Job job) {
        jobs.add(job);
        clients.begin(job);
    }

    private int next(String series) {
        return numbers.merge(series, 1, Integer::sum);
    }

    /** Each job has its own, so that its data does not depend on how many jobs a fault needed before it. */
    private Random random(String series, int number) {
        return new Random(new SplittableRandom(Objects.hash(seed * 1_000_003, series, number)).nextLong());
    }
}
