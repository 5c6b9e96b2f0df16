package flyloft.endpoints;

import static flyloft.access.Permission.SELF_MANAGE;

import flyloft.access.SavedViewStore.SavedView;
import flyloft.access.SavedViews;
import flyloft.api.Doc;
import flyloft.api.Endpoint;
import flyloft.api.Paging.Page;
import flyloft.api.Route;
import flyloft.api.Route.Nothing;
import java.util.List;

/** /me/views */
final class ViewEndpoints {
  static final String NAME = "The view's name.";

  private record Named(@Doc(NAME) String name) {}

  private record Wanted(
      @Doc(NAME) String name,
      @Doc("Below /flyloft, such as /nodes?status=failed.") String address) {}

  private ViewEndpoints() {}

  static List<Endpoint<Services>> all() {
    return List.of(
        Route.of(
                "GET /me/views", SELF_MANAGE, "Lists your saved views of the console, all at once.")
            .lists(
                Nothing.class,
                SavedView.class,
                (services, call, in) ->
                    new Page<>(new SavedViews(services.database(), call.caller()).list(), null)),
        Route.of("PUT /me/views/{name}", SELF_MANAGE, "Saves a view of the console for you.")
            .answers(
                Wanted.class,
                SavedView.class,
                (services, call, in) ->
                    new SavedViews(services.database(), call.caller())
                        .save(new SavedView(in.name, in.address))),
        Route.of("DELETE /me/views/{name}", SELF_MANAGE, "Removes one of your saved views.")
            .does(
                Named.class,
                (services, call, in) ->
                    new SavedViews(services.database(), call.caller()).remove(in.name)));
  }
}
