package flyloft.inventory;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.audit.Actor;
import flyloft.config.PrivateFiles;
import flyloft.http.Gzip;
import flyloft.http.Json;
import flyloft.http.Problem;
import flyloft.secrets.Keyring;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps commands on this server's disk while Postgres is away, one encrypted file each, and replays
 * them in their order. A crash may repeat one, which changes nothing: a known report is ignored,
 * and nothing replaces newer data.
 */
public final class Spool {
  private static final Logger LOG = LoggerFactory.getLogger(Spool.class);
  private static final String CONTEXT = "spooled command";
  private static final Duration TURN = Duration.ofSeconds(3);
  private static final int UNAVAILABLE = 503;
  private static final int MOST_STRIKES = 5;

  private final Path dir;
  private final long limit;
  private final Keyring keyring;
  private final BooleanSupplier databaseAnswers;
  // Sizes by sequence number. The disk is read on first use, which the CLI never makes.
  private @Nullable TreeMap<Long, Long> files;
  private long bytes;
  private long last;
  private volatile boolean away;
  // How often in a row the first command has failed, though the database answered.
  private int strikes;

  private record Entry(
      String command,
      int version,
      JsonNode payload,
      @Nullable Actor sender,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable ObjectNode asSent) {}

  Spool(Path dir, long limit, Keyring keyring, BooleanSupplier databaseAnswers) {
    this.databaseAnswers = databaseAnswers;
    this.dir = dir;
    this.limit = limit;
    this.keyring = keyring;
  }

  public synchronized int waiting() {
    return files().size();
  }

  /** Once an outage is known, a sender does not wait for the database's timeout. */
  void unlessAway(Command command, Consumer<Command> apply) {
    if (away || !reachesDatabase(command, apply)) {
      CommandType type = command.type();
      ObjectNode asSent = command instanceof Report report ? report.asSent() : null;
      byte[] entry =
          Json.write(
              new Entry(type.label(), type.version(), command.payload(), command.sender(), asSent));
      add(keyring.seal(Gzip.compress(entry), CONTEXT));
    }
  }

  private boolean reachesDatabase(Command command, Consumer<Command> apply) {
    try {
      apply.accept(command);
      away = false;
    } catch (Problem problem) {
      if (problem.status() != UNAVAILABLE) {
        throw problem;
      }
      away = true;
      return false;
    }
    return true;
  }

  private synchronized void add(byte[] sealed) {
    NavigableMap<Long, Long> waiting = files();
    if (bytes + sealed.length > limit) {
      throw refusal("the spool is full (flyloft.inventory.spool-size)");
    }
    try {
      PrivateFiles.write(file(last + 1), sealed);
    } catch (IOException e) {
      LOG.error("Cannot write to the spool in {}: {}", dir, e.toString());
      throw refusal("the spool cannot be written");
    }
    waiting.put(++last, (long) sealed.length);
    bytes += sealed.length;
  }

  private static Problem refusal(String why) {
    return Problem.unavailable("The database is not available, and " + why, Duration.ofMinutes(1));
  }

  void replay(Consumer<Command> apply) {
    long end = System.nanoTime() + TURN.toNanos();
    for (Long next = first(); next != null && System.nanoTime() - end < 0; next = first()) {
      if (!replay(next, apply) && !passOver(next, apply)) {
        return;
      }
      strikes = 0;
    }
    away = false;
  }

  /** False if the command has to wait. */
  private boolean replay(long number, Consumer<Command> apply) {
    Path file = file(number);
    try {
      if (!reachesDatabase(read(file), apply)) {
        return false;
      }
      Files.delete(file);
    } catch (IOException | RuntimeException e) {
      if (Thread.currentThread().isInterrupted() || isOutage(e)) {
        return false;
      }
      setAside(file, e);
    }
    forget(number);
    return true;
  }

  /**
   * A command that always outlasts the time limit looks like an outage, and would hold up all the
   * others. Once another has been stored in its place, its file is left for the next start.
   */
  private boolean passOver(long stuck, Consumer<Command> apply) {
    strikes = databaseAnswers.getAsBoolean() ? strikes + 1 : 0;
    long other = newest();
    if (strikes < MOST_STRIKES || other == stuck || !replay(other, apply) || away) {
      return false;
    }
    LOG.error("Postgres takes other commands, but not {}: it waits for a reload", file(stuck));
    forget(stuck);
    return true;
  }

  // Decrypting may ask the database for a newer key.
  private static boolean isOutage(Exception failure) {
    return failure instanceof Problem problem && problem.status() == UNAVAILABLE;
  }

  private Command read(Path file) throws IOException {
    byte[] json = Gzip.expand(keyring.unseal(Files.readAllBytes(file), CONTEXT));
    Entry entry = Json.read(json, Entry.class);
    Command command =
        CommandType.named(entry.command())
            .parse(entry.version(), Json.write(entry.payload()), Instant.EPOCH);
    if (command instanceof Report report && entry.asSent() != null) {
      return report.with(entry.asSent());
    }
    return entry.sender() == null ? command : command.sentBy(entry.sender());
  }

  private static void setAside(Path file, Exception cause) {
    Path kept = file.resolveSibling(file.getFileName() + "." + UUID.randomUUID() + ".failed");
    LOG.error("A spooled command cannot be stored, and is kept as {}", kept, cause);
    try {
      Files.move(file, kept);
    } catch (IOException e) {
      LOG.error("Cannot rename {}: {}", file, e.toString());
    }
  }

  private synchronized @Nullable Long first() {
    return files().isEmpty() ? null : files().firstKey();
  }

  private synchronized long newest() {
    return files().lastKey();
  }

  private synchronized void forget(long number) {
    bytes -= Objects.requireNonNull(files().remove(number));
  }

  private Path file(long number) {
    return dir.resolve(String.format(Locale.ROOT, "%018d", number));
  }

  private NavigableMap<Long, Long> files() {
    if (files == null) {
      TreeMap<Long, Long> found = new TreeMap<>();
      try (Stream<Path> listed = Files.isDirectory(dir) ? Files.list(dir) : Stream.empty()) {
        for (Path file : listed.toList()) {
          if (file.getFileName().toString().matches("\\d{18}")) {
            found.put(Long.valueOf(file.getFileName().toString()), Files.size(file));
          }
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      bytes = found.values().stream().mapToLong(Long::longValue).sum();
      last = found.isEmpty() ? 0 : found.lastKey();
      files = found;
    }
    return files;
  }
}
