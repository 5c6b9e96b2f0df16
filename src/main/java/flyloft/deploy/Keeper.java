package flyloft.deploy;

import flyloft.db.ChangeStore;
import flyloft.db.Database;
import flyloft.deploy.CodeStore.Report;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps this server's disk at the cluster's targets. For one thread, but for {@link #behind}. */
final class Keeper {
  private static final Logger LOG = LoggerFactory.getLogger(Keeper.class);
  private static final Duration LONGEST_COMPILE = Duration.ofSeconds(30);
  private static final Duration FIRST_PAUSE = Duration.ofSeconds(5);
  private static final Duration LONGEST_PAUSE = Duration.ofMinutes(5);

  /** A target that could not be reached, and when to try again. */
  private record Setback(long step, String error, Duration pause, Instant until) {}

  private final Builder builder;
  private final Releases releases;
  private final Database database;
  private final Compilers compilers;
  private final String server;
  private final Map<String, Report> reported = new HashMap<>();
  private final Map<String, Setback> setbacks = new HashMap<>();
  private final List<Target> unbuilt = new ArrayList<>();
  private volatile int behind = -1;

  Keeper(Builder builder, Compilers compilers) {
    this.builder = builder;
    this.compilers = compilers;
    releases = builder.releases();
    database = builder.database();
    server = builder.attempts().server();
  }

  /** How many environments are not at their targets; negative before the first look. */
  int behind() {
    return behind;
  }

  /** Switches to every target whose release is there, and reports on all. */
  void settle() throws InterruptedException {
    unbuilt.clear();
    int missed = 0;
    for (Target target : database.query(CodeStore::targets)) {
      if (!isServed(target) && isDue(target)) {
        if (releases.has(target)) {
          switchTo(target);
        } else {
          unbuilt.add(target);
        }
      }
      missed += report(target) ? 0 : 1;
    }
    behind = missed;
  }

  /** Builds one release that {@link #settle} lacked. False if it lacked none that is due. */
  boolean catchUp() {
    Optional<Target> next =
        unbuilt.stream()
            .min(Comparator.comparing(each -> !builder.settings().protects(each.environment())));
    next.ifPresent(
        target -> {
          String error = builder.build(target).error();
          if (!error.isEmpty()) {
            setBack(target, error);
          }
        });
    return next.isPresent();
  }

  private boolean isServed(Target target) {
    return releases.served(target.environment()).equals(Releases.name(target));
  }

  private Optional<Setback> setback(Target target) {
    return Optional.ofNullable(setbacks.get(target.environment()))
        .filter(setback -> setback.step == target.step());
  }

  private boolean isDue(Target target) {
    return setback(target).map(setback -> setback.until.isBefore(Instant.now())).orElse(true);
  }

  private void setBack(Target target, String error) {
    LOG.warn("This server cannot bring {} up to date: {}", target.environment(), error);
    Duration doubled = setback(target).map(last -> last.pause.multipliedBy(2)).orElse(FIRST_PAUSE);
    Duration pause = doubled.compareTo(LONGEST_PAUSE) < 0 ? doubled : LONGEST_PAUSE;
    setbacks.put(
        target.environment(), new Setback(target.step(), error, pause, Instant.now().plus(pause)));
  }

  // A compile reads through the link, so one that was under way would mix two releases.
  private void switchTo(Target target) throws InterruptedException {
    Runnable change =
        () -> {
          try {
            releases.serve(target);
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
          compilers.flush(target.environment());
        };
    try {
      if (!compilers.whileIdle(LONGEST_COMPILE, change)) {
        LOG.warn("{} is switched while a JRuby is still at work", target.environment());
        change.run();
      }
      LOG.info("{} is now {}", target.environment(), Releases.name(target).orElse("removed"));
      if (target.revision() == null) {
        releases.prune(target.environment(), 0);
      }
    } catch (IOException e) {
      setBack(target, e.toString());
    } catch (UncheckedIOException e) {
      setBack(target, String.valueOf(e.getCause()));
    }
  }

  private boolean report(Target target) {
    boolean reached = isServed(target);
    Report report =
        new Report(
            target.step(),
            reached,
            releases.served(target.environment()).map(Releases::commit).orElse(null),
            reached ? "" : setback(target).map(Setback::error).orElse(""));
    if (!report.equals(reported.get(target.environment()))) {
      // Where servers share the directory, another may have switched it.
      if (reached) {
        compilers.flush(target.environment());
      }
      database.inTransaction(
          tx -> {
            ChangeStore.publish(tx, DeployStore.TOPIC);
            CodeStore.report(tx, server, target.environment(), report);
          });
      reported.put(target.environment(), report);
    }
    return reached;
  }
}
