package flyloft.hiera.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A model that is ready for use, by any number of threads. */
public interface Checker {
  List<Violation> check(@Nullable Object value, Leeway leeway);
}
