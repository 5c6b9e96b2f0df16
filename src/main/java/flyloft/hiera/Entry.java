package flyloft.hiera;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;

/** All that a snapshot has on one key. Snapshots share the very object until the key changes. */
public final class Entry {
  private final Key key;
  private final boolean declared;
  private final PMap<String, Datum> data;

  private Entry(Key key, boolean declared, PMap<String, Datum> data) {
    this.key = key;
    this.declared = declared;
    this.data = data;
  }

  static Entry empty(String name) {
    return new Entry(Key.undeclared(name), false, HashTreePMap.empty());
  }

  public Key key() {
    return key;
  }

  public boolean isDeclared() {
    return declared;
  }

  /** By expanded level name, in no order. */
  public Map<String, Datum> data() {
    return data;
  }

  boolean isEmpty() {
    return !declared && data.isEmpty();
  }

  Entry declaring(@Nullable Key other) {
    return new Entry(other == null ? Key.undeclared(key.name()) : other, other != null, data);
  }

  Entry with(String level, @Nullable Datum datum) {
    return new Entry(key, declared, datum == null ? data.minus(level) : data.plus(level, datum));
  }
}
