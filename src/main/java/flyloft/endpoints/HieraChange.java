package flyloft.endpoints;

import flyloft.api.Call;
import flyloft.api.Doc;
import flyloft.hiera.Edit;
import flyloft.hiera.Editor;
import flyloft.http.Versioned;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What every write to Hiera answers. */
record HieraChange(
    @Doc("Hiera's version now.") long version,
    @Doc("False for a preview, and if nothing changed.") boolean saved,
    List<String> changes)
    implements Versioned {

  static final String KEY = "The key, such as ntp::servers.";
  static final String LEVEL = "The level as a node expands it, such as common or role/web.";
  static final String MESSAGE = "Why, for the history.";
  static final String PREVIEW = "Only checks, and changes nothing.";

  /** The part of its input that every write has. */
  interface Terms {
    @Nullable String message();

    @Nullable Boolean preview();
  }

  /** The editor applies the caller's limits to each item of the plan. */
  static HieraChange make(Services services, Call call, String verb, Terms in, Editor.Plan plan) {
    boolean preview = Boolean.TRUE.equals(in.preview());
    String message = Objects.requireNonNullElse(in.message(), "");
    Editor.Outcome outcome =
        services
            .hiera()
            .editor()
            .apply(
                new Editor.Terms(call.caller(), verb, message, call.precondition(), preview), plan);
    return new HieraChange(
        outcome.version(),
        !preview && !outcome.edits().isEmpty(),
        outcome.edits().stream().map(Edit::toString).toList());
  }
}
