package flyloft.notify;

import flyloft.archive.ClientTls;
import flyloft.config.SettingException;
import flyloft.config.Settings;
import flyloft.http.Json;
import flyloft.http.Problem;
import flyloft.notify.Receiver.Format;
import flyloft.notify.Receiver.Limits;
import flyloft.rules.Rule;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Reads one block of {@code notify.receivers}. No refusal quotes a value, as it may be secret. */
record ReceiverBlock(Settings settings, String name) {
  private static final List<String> KNOWN =
      List.of(
          """
          url reports events statuses environments rule secret user password headers ca-file
          cert-file key-file timeout max-waiting max-size max-age"""
              .split("\\s"));
  private static final String OWN_HEADERS =
      "(?i)host|connection|expect|upgrade|transfer-encoding|content-(type|length)|webhook-.*";

  Receiver read() {
    if (!name.matches("[a-z0-9][a-z0-9_-]{0,63}") || name.equals(ReportUrl.NAME)) {
      throw new SettingException(
          "notify.receivers." + name,
          "give a name of up to 64 lower-case letters, digits, _ and -, other than reporturl");
    }
    String block = "notify.receivers." + name;
    for (String given : settings.read(block, "a block", it -> it.getObject(block).keySet())) {
      require(KNOWN.contains(given), given, "there is no such setting; beside it are " + KNOWN);
    }
    require(has("reports") != has("events"), "reports", "give either this or events");
    Set<Topic> topics = has("events") ? events() : Set.of(Topic.REPORT);
    boolean ofRuns = topics.contains(Topic.REPORT) || topics.contains(Topic.RUN_FAILED);
    require(
        !ofRuns || settings.flag("inventory.enabled") || !settings.flag("notify.enabled"),
        has("events") ? "events" : "reports",
        "switch inventory.enabled on, or no run would be seen");
    require(has("reports") || !has("statuses"), "statuses", "this filters only reports");
    for (String filter : List.of("environments", "rule")) {
      require(ofRuns || !has(filter), filter, "this filters only reports and run.failed");
    }
    return new Receiver(
        name, topics, format(), filter(), target(), Limits.from(settings, this::ownOrUsual));
  }

  private Set<Topic> events() {
    Set<String> given = texts("events");
    Set<Topic> events =
        Topic.EVENTS.stream()
            .filter(event -> given.contains(event.toString()))
            .collect(Collectors.toUnmodifiableSet());
    require(
        !given.isEmpty() && events.size() == given.size(),
        "events",
        "give some of " + Topic.EVENTS);
    return events;
  }

  private Format format() {
    String format = text("reports").orElse("json").toUpperCase(Locale.ROOT);
    require(format.matches("YAML|JSON"), "reports", "give yaml or json");
    return Format.valueOf(format);
  }

  private RunFilter filter() {
    Set<String> statuses = texts("statuses");
    require(
        RunFilter.STATUSES.containsAll(statuses), "statuses", "give some of " + RunFilter.STATUSES);
    return new RunFilter(
        statuses, texts("environments"), has("rule") ? Optional.of(rule()) : Optional.empty());
  }

  private Rule rule() {
    Object written = settings.read(path("rule"), "a rule", it -> it.getAnyRef(path("rule")));
    try {
      return Rule.parse(Json.MAPPER.valueToTree(written));
    } catch (Problem wrong) {
      throw new SettingException(path("rule"), wrong.getMessage());
    }
  }

  private Target target() {
    Optional<URI> url = text("url").flatMap(Target::url).filter(it -> it.getRawUserInfo() == null);
    require(
        url.isPresent(), "url", "give an http or https URL, and any login in user and password");
    Optional<Signer> signer = text("secret").flatMap(Signer::of);
    require(
        signer.isPresent() || (has("reports") && !has("secret")),
        "secret",
        "give "
            + Signer.SHORTEST_KEY
            + " bytes or more in Base64, as from: openssl rand -base64 32");
    return new Target(
        url.orElseThrow(),
        headers(),
        signer,
        tls(),
        NotifySettings.timeout(settings, ownOrUsual("timeout")));
  }

  private Map<String, String> headers() {
    Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    if (has("headers")) {
      headers.putAll(settings.headers(path("headers")));
    }
    for (String header : headers.keySet()) {
      require(!header.matches(OWN_HEADERS), "headers", "leave " + header + " to Flyloft");
    }
    require(has("user") == has("password"), "user", "give both this and password");
    if (has("user")) {
      require(
          !headers.containsKey("Authorization"), "user", "give this or an Authorization header");
      String login = settings.text(path("user")) + ":" + settings.text(path("password"));
      headers.put("Authorization", Target.basicAuth(login));
    }
    return headers;
  }

  // The files are read later: a server's own certificate may not exist yet.
  private ClientTls tls() {
    require(has("cert-file") == has("key-file"), "cert-file", "give both this and key-file");
    return new ClientTls(
        settings
            .optionalPath(path("cert-file"))
            .map(file -> new ClientTls.Identity(file, settings.path(path("key-file")))),
        settings.optionalPath(path("ca-file")).stream().toList(),
        !has("ca-file"));
  }

  private String path(String setting) {
    return "notify.receivers." + name + "." + setting;
  }

  private String ownOrUsual(String setting) {
    return has(setting) ? path(setting) : "notify." + setting;
  }

  private boolean has(String setting) {
    return settings.has(path(setting));
  }

  private Optional<String> text(String setting) {
    return settings.optionalText(path(setting));
  }

  private Set<String> texts(String setting) {
    return has(setting) ? Set.copyOf(settings.texts(path(setting))) : Set.of();
  }

  private void require(boolean holds, String setting, String remedy) {
    if (!holds) {
      throw new SettingException(path(setting), remedy);
    }
  }
}
