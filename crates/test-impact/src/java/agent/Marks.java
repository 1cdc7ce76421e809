package sbst;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.*;

/**
 * Notes which facts hold during which work, and writes them to this JVM's log.
 *
 * <p>A <i>fact</i> is numbered once: a method was entered, a file was read. A <i>frame</i> is a
 * test or a test class that is under way. A <i>keeper</i> is a static initializer, or a method that
 * leaves results behind. A fact counts for the innermost frame, and for every keeper that is
 * running.
 */
public final class Marks {
    private static final int MOST_FACTS = 1 << 22;
    private static final int MOST_SHARED_OBJECTS = 100_000;

    /** The facts that all work under way has already, so that most hits cost one load. */
    private static final boolean[] IS_NOTED = new boolean[MOST_FACTS];
    /** By the number of a class, whether any of its objects outlives a test. */
    private static final boolean[] HAS_SHARED = new boolean[MOST_FACTS];

    private static final List<Json> facts = new ArrayList<>();
    private static final List<Integer> noted = new ArrayList<>();
    private static final List<Frame> frames = new ArrayList<>();
    private static final Map<Integer, Keeper> keepers = new HashMap<>();
    private static final List<Keeper> running = new ArrayList<>();
    private static final Map<Object, Object> sharedObjects = new IdentityHashMap<>();
    private static final BitSet session = new BitSet();
    private static final BitSet written = new BitSet();
    private static final StringBuilder pending = new StringBuilder();
    private static boolean isParallel;
    private static OutputStream log;

    static final class Frame {
        Object key;
        String type;
        /** Null for a class. */
        String method;
        String status = "passed";
        /** Whether it is more than the making of a runner, or a part of another test. */
        boolean isRun = true;
        /** The classes that were under way when it started. */
        final List<String> around = new ArrayList<>();

        private final Thread thread = Thread.currentThread();
        private final long start = System.nanoTime();
        private final BitSet facts = new BitSet();
    }

    private static final class Keeper {
        int id;
        int depth;
        final BitSet facts = new BitSet();
        final BitSet unwritten = new BitSet();
    }

    static synchronized void start() throws IOException {
        // Without a fork, Maven itself has run here since the last test.
        session.clear();
        forget();
        if (log == null) {
            log = new FileOutputStream(File.createTempFile("jvm", ".jsonl", Agent.folder));
        }
    }

    static synchronized int number(Json fact) {
        if (facts.size() == MOST_FACTS) {
            throw new IllegalStateException("too much code");
        }
        facts.add(fact);
        return facts.size() - 1;
    }

    /** Numbers a fact that is never hit, but that others refer to. */
    static synchronized int define(Json fact) {
        int number = number(fact);
        write(Json.variant("fact", number, fact));
        return number;
    }

    public static void hit(int fact) {
        if (!IS_NOTED[fact]) {
            note(fact);
        }
    }

    static synchronized void hitForAll(int fact) {
        session.set(fact);
    }

    private static synchronized void note(int fact) {
        IS_NOTED[fact] = true;
        noted.add(fact);
        for (Keeper keeper : running) {
            if (!keeper.facts.get(fact)) {
                keeper.facts.set(fact);
                keeper.unwritten.set(fact);
            }
        }
        if (frames.isEmpty()) {
            session.set(fact);
        }
        // Threads are not told apart, so tests that run at once share all that they do.
        for (int at = isParallel ? 0 : Math.max(frames.size() - 1, 0); at < frames.size(); at++) {
            frames.get(at).facts.set(fact);
        }
    }

    private static void forget() {
        for (int fact : noted) {
            IS_NOTED[fact] = false;
        }
        noted.clear();
    }

    public static synchronized void enter(int method) {
        Keeper keeper = keepers.get(method);
        if (keeper == null) {
            keepers.put(method, keeper = new Keeper());
            keeper.id = method;
        }
        if (keeper.depth++ == 0) {
            running.add(keeper);
            forget();
        }
    }

    public static synchronized void leave(int method) {
        Keeper keeper = keepers.get(method);
        if (keeper != null && keeper.depth > 0 && --keeper.depth == 0) {
            running.remove(keeper);
        }
    }

    public static void enter(Object self, int type, int method) {
        if (HAS_SHARED[type] && isShared(self)) {
            enter(method);
        }
    }

    public static void leave(Object self, int type, int method) {
        if (HAS_SHARED[type] && isShared(self)) {
            leave(method);
        }
    }

    public static synchronized void made(Object self, int type) {
        if (!running.isEmpty() || frames.isEmpty()
                || frames.get(frames.size() - 1).method == null) {
            HAS_SHARED[type] = true;
            if (sharedObjects.size() < MOST_SHARED_OBJECTS) {
                sharedObjects.put(self, self);
            }
        }
    }

    private static synchronized boolean isShared(Object self) {
        return sharedObjects.size() == MOST_SHARED_OBJECTS || sharedObjects.containsKey(self);
    }

    static synchronized boolean isTesting() {
        return !frames.isEmpty() || !running.isEmpty();
    }

    static synchronized Frame open(Object key, String type, String method) {
        Frame frame = new Frame();
        frame.key = key;
        frame.type = type;
        frame.method = method;
        for (Frame outer : frames) {
            isParallel |= outer.thread != frame.thread;
            if (outer.method == null) {
                frame.around.add(outer.type);
            }
        }
        frames.add(frame);
        forget();
        return frame;
    }

    /** The innermost open frame of this key, or null. */
    static synchronized Frame find(Object key) {
        for (int at = frames.size() - 1; at >= 0; at--) {
            if (frames.get(at).key.equals(key)) {
                return frames.get(at);
            }
        }
        return null;
    }

    static synchronized void close(Frame frame) {
        if (!frames.remove(frame)) {
            return;
        }
        forget();
        for (Keeper keeper : keepers.values()) {
            if (!keeper.unwritten.isEmpty()) {
                write(Json.variant("keeper", keeper.id, drain(keeper.unwritten)));
            }
        }
        // A keeper that threw has never left.
        while (!isParallel && !running.isEmpty()) {
            running.remove(0).depth = 0;
        }
        write(Json.variant("session", drain(session)));
        write(Json.object("frame",
                Json.object("class", frame.type, "method", frame.method, "around", frame.around,
                        "status", frame.status, "is_run", frame.isRun, "seconds",
                        (System.nanoTime() - frame.start) / 1e9, "facts", drain(frame.facts))));
        try {
            log.write(pending.toString().getBytes(StandardCharsets.UTF_8));
            pending.setLength(0);
        } catch (IOException problem) {
            giveUp("the log cannot be written (" + problem + ")");
        }
    }

    /** Empties the set, and writes those of its facts that the log lacks. */
    private static List<Integer> drain(BitSet set) {
        List<Integer> numbers = new ArrayList<>();
        for (int fact = set.nextSetBit(0); fact >= 0; fact = set.nextSetBit(fact + 1)) {
            numbers.add(fact);
            if (!written.get(fact)) {
                written.set(fact);
                write(Json.variant("fact", fact, facts.get(fact)));
            }
        }
        set.clear();
        return numbers;
    }

    private static void write(Json line) {
        pending.append(line).append('\n');
    }

    /** Tells sbst that what we saw is not all that happened. */
    static void giveUp(String problem) {
        try (OutputStream file = new FileOutputStream(new File(Agent.folder, "problem"))) {
            file.write(problem.getBytes(StandardCharsets.UTF_8));
        } catch (IOException lost) {
            System.err.println("sbst: " + problem);
        }
    }
}
