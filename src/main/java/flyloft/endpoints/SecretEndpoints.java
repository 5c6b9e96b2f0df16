package flyloft.endpoints;

import static flyloft.access.Permission.SECRETS_READ;
import static flyloft.access.Permission.SECRETS_WRITE;
import static java.util.Objects.requireNonNullElse;

import flyloft.api.Call;
import flyloft.api.Doc;
import flyloft.api.Endpoint;
import flyloft.api.Paging;
import flyloft.api.Paging.Page;
import flyloft.api.Route;
import flyloft.inventory.Scrub;
import flyloft.inventory.Scrub.Counts;
import flyloft.secrets.Registry;
import flyloft.secrets.Secret;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** /secrets. A value only ever goes in. */
final class SecretEndpoints {
  private record Filter(
      @Doc("Only the registered, imported or learned ones.") Secret.@Nullable Origin origin,
      @Doc("Only those that this node's compiles have used.") @Nullable String node) {}

  private record Value(@Doc(value = "The secret.", secret = true) String value) {}

  private record Wanted(
      @Doc(value = "The secret.", secret = true) String value,
      @Doc("What it is for. Anyone with secrets:read sees this.") @Nullable String label,
      @Doc("False leaves what is stored for a later scrub.") @Nullable Boolean scrub) {}

  private record Numbered(@Doc("The secret's id.") long id) {}

  private record Scrubbing(@Doc("Only counts, and changes nothing.") @Nullable Boolean preview) {}

  private record Named(@Doc("The node's certname.") String node) {}

  record RegisteredSecret(long id, String label, @Nullable Counts scrubbed) {}

  record ForgottenSecrets(int removed) {}

  private SecretEndpoints() {}

  static List<Endpoint<Services>> all() {
    return List.of(
        Route.of("GET /secrets", SECRETS_READ, "Lists secrets, without their values.")
            .command("secret list")
            .lists(Filter.class, Secret.class, SecretEndpoints::list),
        Route.of("POST /secrets/preview", SECRETS_WRITE, "Counts what a new secret would scrub.")
            .command("secret preview")
            .answers(Value.class, Counts.class, SecretEndpoints::preview),
        Route.of("POST /secrets", SECRETS_WRITE, "Registers a secret, and scrubs what is stored.")
            .command("secret add")
            .creates(Wanted.class, RegisteredSecret.class, SecretEndpoints::register),
        Route.of("POST /secrets/scrub", SECRETS_WRITE, "Scrubs for every registered secret.")
            .command("secret scrub")
            .answers(Scrubbing.class, Counts.class, SecretEndpoints::scrub),
        Route.of("GET /secrets/{id}", SECRETS_READ, "Shows a secret, without its value.")
            .command("secret show ID")
            .answers(
                Numbered.class,
                Secret.class,
                (services, call, in) -> registry(services).get(in.id)),
        Route.of("DELETE /secrets/{id}", SECRETS_WRITE, "Stops redacting a secret.")
            .command("secret remove ID")
            .does(
                Numbered.class,
                (services, call, in) -> registry(services).remove(call.actor(), in.id)),
        Route.of(
                "DELETE /secrets/learned/{node}",
                SECRETS_WRITE,
                "Removes the learned secrets that only this node has used.")
            .command("secret forget NODE")
            .answers(
                Named.class,
                ForgottenSecrets.class,
                (services, call, in) ->
                    new ForgottenSecrets(registry(services).forget(call.actor(), in.node))));
  }

  private static Registry registry(Services services) {
    return new Registry(services.database(), services.keyring());
  }

  private static Page<Secret> list(Services services, Call call, Filter in) {
    Paging paging = call.paging();
    return paging.page(
        registry(services).list(in.origin, in.node, paging.after(Long::valueOf, 0L), paging.rows()),
        Secret::id);
  }

  private static Counts preview(Services services, Call call, Value in) {
    Registry.check(in.value);
    return services.inventory().scrub().preview(call.actor(), List.of(in.value));
  }

  private static RegisteredSecret register(Services services, Call call, Wanted in) {
    Secret secret =
        registry(services).register(call.actor(), in.value, requireNonNullElse(in.label, ""));
    boolean scrubs = requireNonNullElse(in.scrub, true);
    return new RegisteredSecret(
        secret.id(),
        secret.label(),
        scrubs ? services.inventory().scrub().run(call.actor()) : null);
  }

  private static Counts scrub(Services services, Call call, Scrubbing in) {
    Scrub scrub = services.inventory().scrub();
    return Boolean.TRUE.equals(in.preview) ? scrub.preview(call.actor()) : scrub.run(call.actor());
  }
}
