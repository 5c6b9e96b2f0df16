package flyloft.endpoints;

import static flyloft.access.Permission.ACCESS_WRITE;
import static flyloft.access.Permission.ANYONE;
import static flyloft.access.Permission.SELF_MANAGE;
import static flyloft.access.Permission.SIGNED_IN;

import flyloft.access.Tokens.Issued;
import flyloft.api.Call;
import flyloft.api.Doc;
import flyloft.api.Endpoint;
import flyloft.api.Route;
import flyloft.api.Route.Nothing;
import flyloft.api.Slot;
import flyloft.http.Response;
import flyloft.signin.BrowserSignIn;
import flyloft.signin.LdapSignIn.Rechecked;
import flyloft.signin.SignIn;
import flyloft.signin.SignInSettings;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** /sign-in, /sign-out and /me/password */
final class SignInEndpoints {
  record SignInMethods(List<SignIn.Method> methods) {}

  private record Credentials(
      @Doc("The user's name.") String user,
      @Doc(value = "The password.", secret = true) String password) {}

  private record Returned(
      @Doc("As it was sent to the provider.") String state,
      @Doc("The provider's authorization code.") @Nullable String code,
      @Doc("Why the provider gave no code.") @Nullable String error) {}

  private record Changed(
      @Doc(value = "Your password until now.", secret = true) String currentPassword,
      @Doc(value = "12 characters or more.", secret = true) String password) {}

  private record Locked(
      @Doc("The name that was given.") @Nullable String user,
      @Doc("The IP address that the attempts came from.") @Nullable String address) {}

  private SignInEndpoints() {}

  static List<Endpoint<Services>> all() {
    return Stream.of(
            withPasswords(),
            through("oidc", "the OIDC provider", SignIn::oidc),
            through("github", "GitHub", SignIn::github),
            afterwards())
        .flatMap(List::stream)
        .toList();
  }

  private static List<Endpoint<Services>> withPasswords() {
    return List.of(
        Route.of("GET /sign-in", ANYONE, "Lists the ways to sign in.")
            .answers(
                Nothing.class,
                SignInMethods.class,
                (services, call, in) -> new SignInMethods(signIn(services).methods())),
        Route.of("POST /sign-in/password", ANYONE, "Gives a local user a session.")
            .creates(
                Credentials.class,
                Issued.class,
                (services, call, in) ->
                    signIn(services)
                        .passwords()
                        .signIn(in.user, in.password, call.actor().address())),
        Route.of("POST /sign-in/ldap", ANYONE, "Gives a user of the directory a session.")
            .creates(
                Credentials.class,
                Issued.class,
                (services, call, in) ->
                    signIn(services).ldap().signIn(in.user, in.password, call.actor().address())));
  }

  private static List<Endpoint<Services>> through(
      String source, String title, Function<SignIn, BrowserSignIn> way) {
    return List.of(
        Route.of("GET /sign-in/" + source, ANYONE, "Sends a browser to " + title + ".")
            .responds(
                Nothing.class,
                (services, call, in) -> way.apply(signIn(services)).start(call.actor().address())),
        Route.of(
                "GET /sign-in/" + source + "/callback",
                ANYONE,
                "Gives a session to a browser that is back from " + title + ".")
            .responds(
                Returned.class,
                (services, call, in) -> finish(way.apply(signIn(services)), call, in)));
  }

  private static List<Endpoint<Services>> afterwards() {
    return List.of(
        Route.of("POST /sign-out", SIGNED_IN, "Ends this session.")
            .does(Nothing.class, (services, call, in) -> signIn(services).signOut(call.caller())),
        Route.of("PUT /me/password", SELF_MANAGE, "Changes your password, and ends your sessions.")
            .does(
                Changed.class,
                (services, call, in) ->
                    signIn(services)
                        .passwords()
                        .change(call.actor(), in.currentPassword, in.password)),
        Route.of(
                "POST /sign-in/unlock",
                ACCESS_WRITE,
                "Forgets a user's or an address's wrong passwords.")
            .command("sign-in unlock")
            .does(
                Locked.class,
                (services, call, in) ->
                    signIn(services).throttle().unlock(call.actor(), in.user, in.address)),
        Route.of(
                "POST /sign-in/ldap/recheck",
                ACCESS_WRITE,
                "Reads every LDAP user's entry again now.")
            .command("sign-in recheck")
            .answers(
                Nothing.class,
                Rechecked.class,
                (services, call, in) -> signIn(services).ldap().recheck(call.actor())));
  }

  private static SignIn signIn(Services services) {
    return new SignIn(
        SignInSettings.from(services.settings()), services.database(), services.keyring());
  }

  private static Response finish(BrowserSignIn way, Call call, Returned in) {
    Issued session =
        way.finish(
            in.state,
            in.code,
            in.error,
            call.headers().getOrDefault("cookie", ""),
            call.actor().address());
    return Response.json(
            200, Endpoint.render(session, Slot.of(Issued.class).stream().map(Slot::name).toList()))
        .withHeader("Set-Cookie", BrowserSignIn.COOKIE_REMOVAL);
  }
}
