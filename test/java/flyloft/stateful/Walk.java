package flyloft.stateful;

import static flyloft.catalog.Scratch.withoutPerRequestFields;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import flyloft.sandbox.Reply;
import flyloft.stateful.Estate.Part;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/**
 * A seeded walk. Each step either makes a change, or asks a server for some node's catalog and
 * compares the answer with a fresh compile on that server.
 */
final class Walk implements AutoCloseable {
  private static final int STEPS_SHOWN = 40;

  /** The cache gave a catalog that a compile does not give. */
  static final class Stale extends AssertionError {
    private static final long serialVersionUID = 1L;

    Stale(String message) {
      super(message);
    }
  }

  final Tally tally = new Tally();
  private final long seed;
  private final Servers servers;
  private final Random random;
  private final Site site;
  private final Deployment kept;
  private final Deployment reloaded;
  private final List<Kind> kinds = new ArrayList<>();
  private final List<String> history = new ArrayList<>();
  private Runnable afterEachMiss = () -> {};
  private Deployment code;
  private int server;
  private int steps;
  private boolean deployed;

  /** The role that asks next, if a change calls for one. */
  private String due = "";

  Walk(Servers servers, long seed) throws IOException {
    this.servers = servers;
    this.seed = seed;
    random = new Random(seed);
    site = new Site(servers, random);
    Path directory = servers.sandbox.production().getParent().getParent();
    String name = "walk" + System.nanoTime();
    kept = new Deployment(directory, name + "_unlimited", "unlimited");
    reloaded = new Deployment(directory, name + "_0", "0");
    code = kept;
    Stream.of(Kind.values()).forEach(kind -> kinds.addAll(Collections.nCopies(kind.weight, kind)));
  }

  /** From now on half of the changes are of this kind, and no other code changes to hide them. */
  void favour(Kind kind) {
    kinds.removeIf(other -> other.matters() && !Estate.partsOf(other).isEmpty());
    kinds.addAll(Collections.nCopies(kinds.size(), kind));
  }

  void afterEachMiss(Runnable action) {
    afterEachMiss = action;
  }

  int steps() {
    return steps;
  }

  void step() {
    steps++;
    // A walk stays for a while, as a node hits only if it is asked again before all has changed.
    if (oneIn(code == kept ? 200 : 24)) {
      code = code == kept ? reloaded : kept;
    }
    if (oneIn(24)) {
      server = 1 - server;
    }
    code.showTo(server);
    if (random.nextBoolean()) {
      check(due.isEmpty() ? pick(Site.ROLES) : due);
      due = "";
      deployed = false;
    } else if (code.serversDiffer() && oneIn(12)) {
      note(code.catchUp(server));
    } else {
      change(pick(kinds));
    }
  }

  private void change(Kind kind) {
    List<Part> parts = Estate.partsOf(kind);
    deployed |= !parts.isEmpty();
    if (parts.isEmpty()) {
      Site.Change change = site.change(kind);
      note(change.description());
      due = change.runner().isEmpty() ? due : change.runner();
    } else if (oneIn(12)) {
      due = pick(Site.ROLES);
      deployDuringARequest(due, pick(parts));
    } else {
      deploy(pick(parts));
    }
  }

  private void deploy(Part part) {
    note(oneIn(6) ? code.release(server, part, random) : code.editInPlace(server, part, random));
  }

  // Such a request may get either version or fail, but must leave nothing wrong behind.
  private void deployDuringARequest(String role, Part part) {
    flush();
    CompletableFuture<Reply> request = CompletableFuture.supplyAsync(() -> ask(role));
    LockSupport.parkNanos(MILLISECONDS.toNanos(random.nextInt(60)));
    deploy(part);
    note("meanwhile " + role + " got: " + request.join().cacheVerdict());
  }

  private void check(String role) {
    if (!oneIn(8)) {
      flush();
    }
    Reply answer = ask(role);
    boolean hit = answer.cacheVerdict().equals("hit");
    note(role + " gets: " + answer.cacheVerdict());
    Reply fresh = compile(role);
    // Until a flush Puppet may give older code than the disk has. A hit may be right for either.
    if (hit && !same(answer, fresh) && code.needsFlush(server)) {
      flush();
      fresh = compile(role);
    }
    if (!same(answer, fresh)) {
      List<String> last =
          history.subList(Math.max(0, history.size() - STEPS_SHOWN), history.size());
      String message =
          "Seed %d, step %d:\n%s\nThe answer: %s\nA fresh compile: %s"
              .formatted(seed, steps, String.join("\n", last), answer.text(), fresh.text());
      throw hit ? new Stale(message) : new AssertionError(message);
    }
    tally.count(answer.cacheVerdict(), deployed, code.name + role, server);
  }

  private Reply ask(String role) {
    Reply answer = servers.ask(server, Site.node(role), site.facts(role), code.name);
    if (answer.cacheVerdict().startsWith("miss")) {
      afterEachMiss.run();
    }
    return answer;
  }

  private Reply compile(String role) {
    Reply fresh = servers.compile(server, Site.node(role), site.facts(role), code.name);
    if (!fresh.cacheVerdict().equals("uncacheable; reason=parameter")) {
      throw new IllegalStateException("Not a fresh compile: " + fresh.cacheVerdict());
    }
    return fresh;
  }

  private static boolean same(Reply one, Reply other) {
    return one.status() == other.status()
        && (one.status() != 200
            || withoutPerRequestFields(one).equals(withoutPerRequestFields(other)));
  }

  private void flush() {
    if (code.needsFlush(server)) {
      servers.flush(server, code.name);
      code.flushed(server);
      note("flush");
    }
  }

  @Override
  public void close() {
    site.close();
  }

  private void note(String what) {
    history.add("%d %s, server %d: %s".formatted(steps, code.name, server + 1, what));
  }

  private boolean oneIn(int times) {
    return random.nextInt(times) == 0;
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
