package flyloft.console.web;

import flyloft.access.Permission;
import flyloft.api.Route;
import flyloft.http.Problem;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A row of the console's table. Its permission only decides who is shown the page: the endpoints
 * that it calls decide what is on it.
 *
 * @param route whose path is under /flyloft
 */
public record Page(Route route, Function<Visit, Reply> handler, @Nullable MenuEntry menu) {
  /** A part of the menu. */
  public enum Section {
    FLEET,
    CHANGE,
    OPERATE,
    ADMINISTER
  }

  /** It is marked on every page whose path begins with its own. */
  public record MenuEntry(Section section, String label) {}

  /** {@code path} is like {@code /nodes/{name}}. */
  public static Page get(String path, Permission permission, Function<Visit, Reply> handler) {
    return of("GET " + path, permission, handler);
  }

  /** It is reached only with the session's CSRF token. */
  public static Page post(String path, Permission permission, Function<Visit, Reply> handler) {
    return of("POST " + path, permission, handler);
  }

  private static Page of(String request, Permission permission, Function<Visit, Reply> handler) {
    return new Page(Route.of(request, permission, "").applyingLimits(), handler, null);
  }

  /** A page that posts to itself. If that is refused, it is shown again with the cause. */
  public static List<Page> form(
      String path,
      Permission permission,
      Function<Visit, View> show,
      Function<Visit, Reply> submit) {
    return List.of(
        get(path, permission, show::apply), post(path, permission, orAgain(submit, show)));
  }

  /** For a form that posts elsewhere than to the page that shows it. */
  public static Function<Visit, Reply> orAgain(
      Function<Visit, Reply> submit, Function<Visit, View> show) {
    return visit -> {
      try {
        return submit.apply(visit);
      } catch (Problem refusal) {
        return show.apply(visit.refused(refusal)).status(refusal.status());
      }
    };
  }

  public Page inMenu(Section section, String label) {
    return new Page(route, handler, new MenuEntry(section, label));
  }
}
