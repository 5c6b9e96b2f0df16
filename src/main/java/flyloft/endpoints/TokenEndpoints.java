package flyloft.endpoints;

import static flyloft.access.Permission.SIGNED_IN;
import static java.util.Objects.requireNonNullElse;

import flyloft.access.Caller;
import flyloft.access.Grant;
import flyloft.access.Token;
import flyloft.access.Tokens;
import flyloft.access.Tokens.Issued;
import flyloft.api.Call;
import flyloft.api.Doc;
import flyloft.api.Endpoint;
import flyloft.api.Paging;
import flyloft.api.Paging.Page;
import flyloft.api.Route;
import flyloft.api.Route.Nothing;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** /tokens and /me. Whose tokens a caller may touch is for {@code Tokens} to say. */
final class TokenEndpoints {
  private record Filter(@Doc("Only this user's.") @Nullable String user) {}

  private record Wanted(
      @Doc("Whom it acts as: you, unless you have access:write.") @Nullable String user,
      @Doc("What it is for.") @Nullable String label,
      @Doc("Scopes it to these of the user's permissions.") @Nullable List<String> permissions,
      @Doc("Such as 30d. The default is access.token-lifetime.") @Nullable Duration lifetime,
      @Doc(value = "A secret of your own choosing. It needs access:write.", secret = true)
          @Nullable String secret) {}

  private record Numbered(@Doc("The token's id.") long id) {}

  record Me(@Nullable String user, @Nullable Token token, List<Grant> grants) {}

  private TokenEndpoints() {}

  static List<Endpoint<Services>> all() {
    return List.of(
        Route.of("GET /me", SIGNED_IN, "Shows who you are, and what your teams may do.")
            .answers(Nothing.class, Me.class, (services, call, in) -> me(call.caller())),
        Route.of("GET /tokens", SIGNED_IN, "Lists your tokens, or with access:read everyone's.")
            .command("token list")
            .lists(Filter.class, Token.class, TokenEndpoints::list),
        Route.of("POST /tokens", SIGNED_IN, "Makes a token, and shows its secret this once.")
            .command("token create USER")
            .creates(Wanted.class, Issued.class, TokenEndpoints::create),
        Route.of("DELETE /tokens/{id}", SIGNED_IN, "Revokes a token, or ends a session.")
            .command("token revoke ID")
            .does(
                Numbered.class,
                (services, call, in) -> services.tokens().revoke(call.caller(), in.id)));
  }

  private static Me me(Caller caller) {
    return new Me(caller.user(), caller.token(), caller.grants());
  }

  private static Page<Token> list(Services services, Call call, Filter in) {
    Paging paging = call.paging();
    return paging.page(
        services
            .tokens()
            .list(call.caller(), in.user, paging.after(Long::valueOf, 0L), paging.rows()),
        Token::id);
  }

  private static Issued create(Services services, Call call, Wanted in) {
    Tokens tokens = services.tokens();
    String label = requireNonNullElse(in.label, "");
    return in.secret == null
        ? tokens.issue(call.caller(), in.user, label, in.permissions, in.lifetime)
        : tokens.adopt(call.caller(), in.user, label, in.permissions, in.lifetime, in.secret);
  }
}
