package flyloft.endpoints;

import static flyloft.access.Permission.ACCESS_READ;
import static flyloft.access.Permission.ACCESS_WRITE;

import flyloft.access.AllowList;
import flyloft.access.AllowLists;
import flyloft.api.Call;
import flyloft.api.Doc;
import flyloft.api.Endpoint;
import flyloft.api.Paging.Page;
import flyloft.api.Route;
import flyloft.http.Problem;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** /allow-lists */
final class AllowListEndpoints {
  private record Named(
      @Doc("One of ca, classifier and puppetdb.") String list,
      @Doc("The certificate's name.") String certname) {}

  record ListedCertificate(
      String list,
      String certname,
      @Doc("Who listed it, and for whom it acts. Null for the command line.") @Nullable String user,
      @Doc("It has those of them that its user has.") List<String> permissions) {}

  private AllowListEndpoints() {}

  static List<Endpoint<Services>> all() {
    return List.of(
        Route.of("GET /allow-lists", ACCESS_READ, "Lists the allow-listed certificates.")
            .command("allow-list list")
            .lists(Route.Nothing.class, ListedCertificate.class, AllowListEndpoints::list),
        Route.of(
                "PUT /allow-lists/{list}/{certname}",
                ACCESS_WRITE,
                "Lends a certificate those of your permissions that the list takes.")
            .command("allow-list add LIST CERTNAME")
            .does(Named.class, (services, call, in) -> edit(services, call, in, List::add)),
        Route.of(
                "DELETE /allow-lists/{list}/{certname}",
                ACCESS_WRITE,
                "Takes a certificate off a list.")
            .command("allow-list remove LIST CERTNAME")
            .does(
                Named.class,
                (services, call, in) -> edit(services, call, in, AllowListEndpoints::remove)));
  }

  private static Page<ListedCertificate> list(Services services, Call call, Route.Nothing in) {
    String after = call.paging().after();
    List<ListedCertificate> entries =
        new AllowLists(services.settings(), services.database())
            .entries().stream()
                .map(
                    it ->
                        new ListedCertificate(
                            it.list(), it.certname(), it.user(), it.permissions()))
                .filter(entry -> key(entry).compareTo(after) > 0)
                .toList();
    return call.paging().page(entries, AllowListEndpoints::key);
  }

  private static String key(ListedCertificate entry) {
    return entry.list() + " " + entry.certname();
  }

  private static void remove(List<String> certnames, String certname) {
    if (!certnames.remove(certname)) {
      throw Problem.notFound("'%.255s' is not on that list".formatted(certname));
    }
  }

  private static void edit(
      Services services, Call call, Named in, BiConsumer<List<String>, String> change) {
    AllowList list =
        Stream.of(AllowList.values())
            .filter(each -> each.toString().equalsIgnoreCase(in.list))
            .findFirst()
            .orElseThrow(() -> Problem.notFound("The lists are " + List.of(AllowList.values())));
    new AllowLists(services.settings(), services.database())
        .edit(
            call.caller(),
            list,
            state -> {
              List<String> certnames = new ArrayList<>(state.certnames());
              change.accept(certnames, in.certname);
              return certnames;
            });
  }
}
