package flyloft.cli;

import flyloft.api.Slot;
import flyloft.ca.Ca;
import flyloft.ca.enrol.Tokens.NewEnrolmentToken;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code puppetserver flyloft ca token} */
@Command(
    name = "token",
    description = "Enrolment tokens, which get a request signed at once.",
    subcommands = CaTokens.Create.class)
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

    @Option(names = "--json", description = "Prints JSON.")
    private boolean json;

    @Override
    void run(Ca ca) {
      List<String> fields =
          json
              ? Slot.of(NewEnrolmentToken.class).stream().map(Slot::name).toList()
              : List.of("secret");
      new RecordPrinter(out(), fields, json)
          .one(ca.tokens().create(ACTOR, space(ca).name(), pattern, extensions, uses, life));
    }
  }
}
