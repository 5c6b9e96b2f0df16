package flyloft.code;

import com.github.benmanes.caffeine.cache.Interner;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Keeps one copy of what the nodes' dependencies have in common. A node then costs a pointer for
 * each module, and whatever is its own, such as the path of its Hiera file.
 */
public final class SharedCodeUse {
  private final Interner<String> texts = Interner.newWeakInterner();
  private final Interner<List<String>> keys = Interner.newWeakInterner();
  private final Interner<Dependency> dependencies = Interner.newWeakInterner();
  private final Interner<List<Dependency>> groups = Interner.newWeakInterner();

  /** An equal one, made of shared parts. */
  public CodeUse share(CodeUse use) {
    return new CodeUse(
        texts.intern(use.place),
        keys.intern(each(use.keys, texts::intern)),
        each(use.groups, group -> groups.intern(each(group, dependencies::intern))));
  }

  private static <T> List<T> each(List<T> items, UnaryOperator<T> share) {
    return items.stream().map(share).toList();
  }
}
