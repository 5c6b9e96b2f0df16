package flyloft.deploy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.db.Database;
import flyloft.deploy.Target.Revision;
import flyloft.http.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Has r10k build a release. It starts from nothing but r10k's caches, so that a server's result
 * does not depend on what it served before.
 */
record Builder(DeploySettings settings, Database database, Attempts attempts, Releases releases) {
  private static final int DEEPEST_MODULE = 6;

  ControlRepo control(Attempt attempt) {
    return new ControlRepo(settings, attempts.workshop().resolve("control.git"), attempt);
  }

  /** Also enters the outcome in the history. */
  DeployBuild build(Target target) {
    DeployBuild build = attempts.make(attempt -> make(attempt, target)).build();
    database.run(db -> StepStore.record(db, target.step(), build));
    return build;
  }

  private Target make(Attempt attempt, Target target) throws IOException {
    releases.requireWritable();
    Revision revision = target.revision();
    if (revision != null && !releases.has(target)) {
      ControlRepo control = control(attempt);
      control.offer(revision);
      Path code = r10k(attempt, control).resolve(target.environment());
      requireMarker(code, revision);
      alignModules(attempt, code, target);
      undateTypes(code);
      releases.add(attempt, code, target);
    }
    return target;
  }

  private Path r10k(Attempt attempt, ControlRepo control) throws IOException {
    Workshop workshop = attempts.workshop();
    Path environments = attempt.bench().resolve("environments");
    ObjectNode config = settings.r10kSettings().deepCopy();
    config.put("cachedir", workshop.resolve("cache").toString());
    // Rugged would check no host key.
    (config.get("git") instanceof ObjectNode git ? git : config.putObject("git"))
        .put("provider", "shellgit");
    config
        .putObject("sources")
        .putObject("control")
        .put("remote", control.dir().toString())
        .put("basedir", environments.toString())
        .put("invalid_branches", "correct");
    Path file = workshop.write(attempt.bench().resolve("r10k.yaml"), config.toPrettyString());
    attempt.runR10k(
        settings.r10k(), "deploy", "environment", "--verbose=info", "--config", file.toString());
    return environments;
  }

  private static void requireMarker(Path code, Revision revision) throws IOException {
    Path file = code.resolve(".r10k-deploy.json");
    if (!Files.exists(file)) {
      throw new DeployFailure("r10k left no .r10k-deploy.json");
    }
    JsonNode marker = Json.MAPPER.readTree(file.toFile());
    if (!marker.path("deploy_success").asBoolean()
        || !marker.path("signature").asText().equals(revision.commit())) {
      throw new DeployFailure(".r10k-deploy.json reports no success for " + revision.commit());
    }
  }

  // A module that tracks a branch may have moved since another server built this step.
  private void alignModules(Attempt attempt, Path code, Target target) throws IOException {
    ObjectNode found = gitModules(code);
    JsonNode agreed =
        Json.MAPPER.readTree(
            database.<String>query(
                db -> StepStore.agreeOnModules(db, target.step(), found.toString())));
    for (Map.Entry<String, JsonNode> module : found.properties()) {
      String commit = agreed.path(module.getKey()).asText();
      if (Change.isCommit(commit) && !commit.equals(module.getValue().asText())) {
        String dir = code.resolve(module.getKey()).toString();
        if (attempt.probe("git", "-C", dir, "cat-file", "-e", commit) != 0) {
          attempt.run("git", "-C", dir, "fetch", "--quiet", "origin", commit);
        }
        attempt.run("git", "-C", dir, "checkout", "--force", "--detach", commit);
      }
    }
  }

  // r10k checks out by commit, so HEAD holds one.
  private static ObjectNode gitModules(Path code) throws IOException {
    ObjectNode modules = Json.MAPPER.createObjectNode();
    try (Stream<Path> files = Files.walk(code, DEEPEST_MODULE + 2)) {
      for (Path head : files.filter(file -> file.endsWith(".git/HEAD")).toList()) {
        String module = code.relativize(head.resolve("../..").normalize()).toString();
        if (!module.isEmpty()) {
          modules.put(module, Files.readString(head, ISO_8859_1).strip());
        }
      }
    }
    return modules;
  }

  // `puppet generate types` dates each file, which would recompile every node after every deploy.
  private static void undateTypes(Path code) throws IOException {
    List<Path> types;
    try (Stream<Path> files =
        Files.find(
            code,
            2,
            (file, about) ->
                about.isRegularFile() && file.startsWith(code.resolve(".resource_types")))) {
      types = files.toList();
    }
    for (Path type : types) {
      String text = Files.readString(type, ISO_8859_1);
      Files.writeString(
          type,
          text.replaceFirst("\\A(# This file was automatically generated) on .*", "$1."),
          ISO_8859_1);
    }
  }
}
