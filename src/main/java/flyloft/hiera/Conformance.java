package flyloft.hiera;

import flyloft.hiera.model.Models;
import flyloft.http.Problem;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Holds one key's values against its model. */
record Conformance(Models models, Entry entry) {
  void requireOfAnswer(@Nullable Object answer, List<String> from) {
    throw Problem.invalid("This server cannot check the model of " + entry.key().address());
  }
}
