package flyloft.db;

import static java.nio.charset.StandardCharsets.UTF_8;

import flyloft.http.Problem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import org.postgresql.Driver;

/** Finds pg_dump and its like, and gives them the address in their environment, out of sight. */
record ClientPrograms(DatabaseSettings settings, Address address) {
  static final String APPLICATION_NAME = "flyloft-maintenance";

  private static final Map<String, String> VARIABLES =
      Map.of(
          "PGPORT", "PGPORT",
          "PGDBNAME", "PGDATABASE",
          "user", "PGUSER",
          "password", "PGPASSWORD",
          "sslmode", "PGSSLMODE",
          "sslrootcert", "PGSSLROOTCERT",
          "sslcert", "PGSSLCERT",
          "sslkey", "PGSSLKEY",
          "channelBinding", "PGCHANNELBINDING",
          "options", "PGOPTIONS");

  ProcessBuilder program(int major, String name, List<String> arguments) throws IOException {
    List<String> command = new ArrayList<>(List.of(find(major, name).toString()));
    command.addAll(arguments);
    ProcessBuilder builder = new ProcessBuilder(command);
    builder.environment().keySet().removeIf(variable -> variable.startsWith("PG"));
    builder.environment().putAll(environment());
    return builder;
  }

  // A newer pg_dump would do the work, but what it writes cannot be restored to this Postgres.
  private Path find(int major, String name) throws IOException {
    List<Path> dirs = new ArrayList<>(settings.managedBinDir().stream().toList());
    dirs.addAll(PostgresPrograms.candidates(Integer.toString(major)));
    for (Path dir : dirs) {
      Path program = dir.resolve(name);
      if (dir.isAbsolute() && Files.isExecutable(program) && isOfVersion(program, major)) {
        return program;
      }
    }
    throw Problem.invalid(
        ("Found no %s of Postgres %d. Install it (apt-get install postgresql-client-%d), or name its"
                + " directory in flyloft.database.managed.bin-dir")
            .formatted(name, major, major));
  }

  private static boolean isOfVersion(Path program, int major) throws IOException {
    Process process =
        new ProcessBuilder(program.toString(), "--version").redirectErrorStream(true).start();
    try (var output = process.getInputStream()) {
      return new String(output.readAllBytes(), UTF_8).contains("(PostgreSQL) " + major);
    }
  }

  Map<String, String> environment() {
    Properties url = Objects.requireNonNull(Driver.parseURL(address.jdbcUrl(), new Properties()));
    Map<String, String> environment = new HashMap<>();
    // To JDBC, this asks for every check of the certificate.
    String ssl = url.getProperty("ssl", "false");
    if (ssl.isEmpty() || Boolean.parseBoolean(ssl)) {
      environment.put("PGSSLMODE", "verify-full");
    }
    VARIABLES.forEach(
        (property, variable) -> {
          if (url.getProperty(property) != null) {
            environment.put(variable, url.getProperty(property));
          }
        });
    environment.put("PGHOST", url.getProperty("PGHOST").replaceAll("[\\[\\]]", ""));
    address.user().ifPresent(user -> environment.put("PGUSER", user));
    address.password().ifPresent(password -> environment.put("PGPASSWORD", password));
    environment.put("PGTARGETSESSIONATTRS", "primary");
    environment.put("PGAPPNAME", APPLICATION_NAME);
    environment.put(
        "PGCONNECT_TIMEOUT", Long.toString(Math.max(2, settings.connectTimeout().toSeconds())));
    return environment;
  }
}
