package flyloft.cli;

import flyloft.ca.Ca;
import flyloft.ca.store.TokenStore;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code puppetserver flyloft ca token} */
@Command(
    name = "token",
    description = "Enrolment tokens, which get a request signed at once.",
    subcommands = {CaTokens.Create.class, CaTokens.Show.class, CaTokens.Delete.class})
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class CaTokens {
  @Command(name = "create", description = "Prints a new token, this once.")
  static final class Create extends CaAction.InSpace {
    @Option(
        names = "--certname",
        required = true,
        paramLabel = "PATTERN",
        description = "The names it is for. * matches anything.")
    private String pattern;

    @Option(names = "--uses", paramLabel = "N", description = "Default: 1.")
    private int uses = 1;

    @Option(names = "--ttl", converter = Life.class, description = "Default: 24h.")
    private Duration life = Duration.ofDays(1);

    @Option(
        names = "--extension",
        paramLabel = "NAME=VALUE",
        description = "One that its certificates get, such as pp_role=web. Repeatable.")
    private Map<String, String> extensions = new LinkedHashMap<>();

    @Override
    void run(Ca ca) {
      out()
          .println(
              ca.tokens()
                  .create(ACTOR, space(ca).name(), pattern, extensions, uses, life)
                  .secret());
    }
  }

  @Command(name = "list", description = "Lists the tokens that can still be used.")
  static final class Show extends CaAction {
    @Override
    void run(Ca ca) {
      table(
          "ID SPACE CERTNAME USES EXPIRES EXTENSIONS",
          ca
              .database()
              .query(
                  db ->
                      TokenStore.usable(
                          db,
                          List.copyOf(ca.authorities().current().spaces().keySet()),
                          "",
                          Integer.MAX_VALUE))
              .stream()
              .map(
                  it ->
                      List.<Object>of(
                          it.id(),
                          it.space(),
                          it.pattern(),
                          it.usesLeft(),
                          it.expiresAt().truncatedTo(ChronoUnit.SECONDS),
                          it.extensions()))
              .toList());
    }
  }

  @Command(name = "delete", description = "Withdraws a token.")
  static final class Delete extends CaAction {
    @Parameters(paramLabel = "ID", description = "As listed: the token's middle part.")
    private String id;

    @Override
    void run(Ca ca) {
      ca.tokens().delete(ACTOR, id, List.copyOf(ca.authorities().current().spaces().keySet()));
    }
  }
}
