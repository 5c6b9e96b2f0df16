package flyloft.hiera.model;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import flyloft.http.Problem;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Turns stored models into checkers, and remembers them. */
public final class Models implements AutoCloseable {
  public static final int LONGEST = 256 << 10;

  private static final long REMEMBERED_CHARACTERS = 8 << 20;

  private final Plugins plugins;
  private final LoadingCache<Model, Checker> checkers =
      Caffeine.newBuilder()
          .maximumWeight(REMEMBERED_CHARACTERS)
          .weigher((Model model, Checker checker) -> model.definition().length())
          .build(this::compile);

  /** With only the plugins on the class path. */
  public Models() {
    this(Optional.empty());
  }

  public Models(Optional<Path> pluginDirectory) {
    plugins = new Plugins(pluginDirectory);
  }

  /** Refuses a model that cannot be used, with the reason. */
  public Checker checker(Model model) {
    return checkers.get(model);
  }

  private Checker compile(Model model) {
    if (model.definition().length() > LONGEST) {
      throw Problem.invalid("A model may have at most " + LONGEST + " characters");
    }
    return switch (model.kind()) {
      case SCHEMA -> new SchemaChecker(model.definition());
      case PLUGIN -> plugins.checker(model.definition());
      case TYPE -> new TypeChecker(model);
    };
  }

  public List<String> pluginNames() {
    return plugins.names();
  }

  @Override
  public void close() {
    plugins.close();
  }
}
