package flyloft.endpoints;

import static flyloft.access.Permission.HIERA_MANAGE;
import static flyloft.access.Permission.HIERA_READ;
import static flyloft.endpoints.HieraChange.MESSAGE;
import static flyloft.endpoints.HieraChange.PREVIEW;

import flyloft.api.Call;
import flyloft.api.Doc;
import flyloft.api.Endpoint;
import flyloft.api.Paging;
import flyloft.api.Paging.Page;
import flyloft.api.Route;
import flyloft.api.Route.Nothing;
import flyloft.hiera.Address;
import flyloft.hiera.Edit;
import flyloft.hiera.Level;
import flyloft.hiera.Snapshot;
import flyloft.hiera.Templates;
import flyloft.http.Problem;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** /hiera/level and /hiera/levels */
final class HieraLevelEndpoints {
  static final String TEMPLATE = "A path of hiera.yaml without its extension: role/%{facts.role}.";
  static final String PRIORITY = "The highest is asked first. Default: as it is, or above all.";
  static final String DESCRIPTION = "What it is for.";

  private static final int PRIORITY_STEP = 10;

  private record Wanted(
      @Doc(TEMPLATE) String template,
      @Doc(PRIORITY) @Nullable Integer priority,
      @Doc(DESCRIPTION) @Nullable String description,
      @Doc(MESSAGE) @Nullable String message,
      @Doc(PREVIEW) @Nullable Boolean preview)
      implements HieraChange.Terms {}

  private record Unwanted(
      @Doc(TEMPLATE) String template,
      @Doc("Also removes the values that only it leads to.") @Nullable Boolean withValues,
      @Doc(MESSAGE) @Nullable String message,
      @Doc(PREVIEW) @Nullable Boolean preview)
      implements HieraChange.Terms {}

  record HieraLevel(String template, int priority, String description) {}

  private HieraLevelEndpoints() {}

  static List<Endpoint<Services>> all() {
    return List.of(
        Route.of("GET /hiera/levels", HIERA_READ, "Lists the levels, as they are asked.")
            .applyingLimits()
            .command("hiera level list")
            .lists(Nothing.class, HieraLevel.class, HieraLevelEndpoints::list),
        Route.of("PUT /hiera/level", HIERA_MANAGE, "Adds or changes a level.")
            .command("hiera level set TEMPLATE")
            .answers(Wanted.class, HieraChange.class, HieraLevelEndpoints::set),
        Route.of("DELETE /hiera/level", HIERA_MANAGE, "Removes a level.")
            .command("hiera level remove TEMPLATE")
            .answers(Unwanted.class, HieraChange.class, HieraLevelEndpoints::remove));
  }

  // Whoever may read any key needs the hierarchy to make sense of it.
  private static Page<HieraLevel> list(Services services, Call call, Nothing in) {
    Paging paging = call.paging();
    String after = paging.after();
    return paging.page(
        services.hiera().snapshots().current().levels().stream()
            .map(level -> new HieraLevel(level.template(), level.priority(), level.description()))
            .filter(level -> place(level).compareTo(after) > 0)
            .limit(paging.rows())
            .toList(),
        HieraLevelEndpoints::place);
  }

  private static String place(HieraLevel level) {
    return "%010d%s".formatted((long) Integer.MAX_VALUE - level.priority, level.template);
  }

  private static HieraChange set(Services services, Call call, Wanted in) {
    return HieraChange.make(
        services,
        call,
        "set-level",
        in,
        (tx, now) -> List.of(Edit.put(changed(now, in.template, in.priority, in.description))));
  }

  static Level changed(
      Snapshot now, String template, @Nullable Integer priority, @Nullable String description) {
    long top = now.levels().isEmpty() ? 0 : now.levels().get(0).priority();
    Level old =
        now.item(Address.ofLevel(template)) instanceof Level level
            ? level
            : new Level(template, (int) Math.min(top + PRIORITY_STEP, Integer.MAX_VALUE), "");
    return new Level(
        template,
        Objects.requireNonNullElse(priority, old.priority()),
        Objects.requireNonNullElse(description, old.description()));
  }

  private static HieraChange remove(Services services, Call call, Unwanted in) {
    return HieraChange.make(services, call, "remove-level", in, (tx, now) -> removal(now, in));
  }

  private static List<Edit> removal(Snapshot now, Unwanted in) {
    Address address = Address.ofLevel(in.template);
    if (now.item(address) == null) {
      throw Problem.notFound("There is no %.500s".formatted(address));
    }
    List<Edit> edits = new ArrayList<>(List.of(Edit.remove(address)));
    if (Boolean.TRUE.equals(in.withValues)) {
      Templates others =
          new Templates(now.with(edits).levels().stream().map(Level::template).toList());
      now.entries().stream()
          .flatMap(entry -> entry.data().values().stream())
          .filter(datum -> !others.canGive(datum.level()))
          .forEach(datum -> edits.add(Edit.remove(datum.address())));
    }
    return edits;
  }
}
