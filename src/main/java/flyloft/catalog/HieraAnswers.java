package flyloft.catalog;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import flyloft.db.Versions;
import flyloft.hiera.Snapshot;
import flyloft.hiera.lookup.Answers;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Digests what Flyloft's Hiera answers to a trace's questions, once for each snapshot. */
public final class HieraAnswers {
  private static final String NAME = "name";
  private static final int MOST_REMEMBERED = 100_000;

  private final Function<Versions, Snapshot> snapshots;
  private final LoadingCache<Snapshot, Cache<String, String>> digests =
      Caffeine.newBuilder()
          .weakKeys()
          .executor(Runnable::run)
          .build(
              snapshot ->
                  Caffeine.newBuilder()
                      .maximumSize(MOST_REMEMBERED)
                      .executor(Runnable::run)
                      .build());

  public HieraAnswers(Function<Versions, Snapshot> snapshots) {
    this.snapshots = snapshots;
  }

  /** Puts the questions' own digest before them, so that a hit need not read them. */
  static List<List<String>> named(List<List<String>> questions) {
    Fingerprint name = new Fingerprint();
    for (List<String> row : questions) {
      name.add(row.size());
      row.forEach(name::add);
    }
    return Stream.concat(Stream.of(List.of(NAME, name.finish())), questions.stream()).toList();
  }

  Snapshot at(Versions versions) {
    return snapshots.apply(versions);
  }

  String digest(Snapshot snapshot, List<List<String>> questions) {
    List<String> first = questions.get(0);
    return first.get(0).equals(NAME)
        ? digests.get(snapshot).get(first.get(1), name -> replay(snapshot, questions))
        : replay(snapshot, questions);
  }

  private static String replay(Snapshot snapshot, List<List<String>> questions) {
    Fingerprint digest = new Fingerprint();
    Answers.of(questions, snapshot, digest::add);
    return digest.finish();
  }
}
