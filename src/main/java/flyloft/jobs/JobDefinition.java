package flyloft.jobs;

import static flyloft.jobs.JobParameter.require;

import flyloft.access.Names;
import flyloft.http.Versioned;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a job does. A node runs it only if its own list has the same action under this name. */
public record JobDefinition(
    String name,
    String description,
    Kind kind,
    @Nullable List<String> command,
    @Nullable String task,
    @Nullable String taskEnvironment,
    String user,
    int timeLimit,
    Map<String, JobParameter> parameters,
    Map<String, JobParameter> variables,
    long version)
    implements Versioned {

  private static final int LONGEST_RUN = 7 * 86_400;
  private static final int MOST_PARAMETERS = 100;
  private static final Pattern PLACEHOLDER = Pattern.compile("\\{\\{(.*)}}");
  private static final Map<String, Set<JobParameter.Type>> OF_A_PUPPET_RUN =
      Map.of(
          "noop", Set.of(JobParameter.Type.BOOLEAN),
          "tags", Set.of(JobParameter.Type.ARRAY),
          "environment", Set.of(JobParameter.Type.STRING, JobParameter.Type.ENUM));

  /** A fixed command, a run of the Puppet agent, or a task of a module. */
  public enum Kind {
    COMMAND,
    PUPPET,
    TASK
  }

  void check() {
    require(
        Names.isValid(name) && name.length() <= 100,
        "name",
        "must be up to 100 lower-case letters, digits and _.@+-");
    require(description.length() <= 1000, "description", "has more than 1000 characters");
    require(user.matches("[A-Za-z_][\\w.-]{0,63}"), "user", "must be the name of an account");
    require(
        timeLimit >= 1 && timeLimit <= LONGEST_RUN,
        "time_limit",
        "must be 1 to " + LONGEST_RUN + " seconds");
    require(
        (kind == Kind.COMMAND) == (command != null),
        "command",
        "is needed by the kind command, and taken by no other");
    require(
        (kind == Kind.TASK) == (task != null),
        "task",
        "is needed by the kind task, and taken by no other");
    require(
        task == null || task.matches("[a-z][a-z0-9_]*(::[a-z][a-z0-9_]*)?"),
        "task",
        "must be like module::name");
    require(
        taskEnvironment == null || (task != null && taskEnvironment.matches("\\w+")),
        "task_environment",
        "must be the name of the environment that holds the task");
    require(
        parameters.size() + variables.size() <= MOST_PARAMETERS,
        "parameters",
        "and variables may be " + MOST_PARAMETERS + " at most");
    parameters.forEach(this::checkParameter);
    variables.forEach(this::checkVariable);
    if (command != null) {
      checkCommand(command);
    }
  }

  private void checkParameter(String key, JobParameter parameter) {
    require(key.matches("[a-z][a-z0-9_]{0,63}"), key, "is no name for a parameter");
    parameter.checkItself(key);
    require(
        kind == Kind.TASK || parameter.type() != JobParameter.Type.OBJECT,
        key,
        "is an object, which only a task takes");
    require(
        kind != Kind.PUPPET
            || OF_A_PUPPET_RUN.getOrDefault(key, Set.of()).contains(parameter.type()),
        key,
        "is not noop (boolean), tags (array) or environment (string or enum)");
    require(command == null || command.contains("{{" + key + "}}"), key, "is not in the command");
  }

  private void checkVariable(String key, JobParameter variable) {
    require(key.matches("[A-Za-z_]\\w{0,63}"), key, "is no name for a variable");
    require(!parameters.containsKey(key), key, "is both a parameter and a variable");
    variable.checkItself(key);
    require(
        variable.type() != JobParameter.Type.ARRAY && variable.type() != JobParameter.Type.OBJECT,
        key,
        "is a variable, so it holds one value");
  }

  private void checkCommand(List<String> words) {
    require(
        !words.isEmpty() && words.get(0).startsWith("/"),
        "command",
        "must begin with a program's full path");
    for (String word : words) {
      Matcher whole = PLACEHOLDER.matcher(word);
      if (whole.matches()) {
        require(parameters.containsKey(whole.group(1)), word, "names no parameter");
      } else {
        require(
            parameters.keySet().stream().noneMatch(key -> word.contains("{{" + key + "}}")),
            word,
            "has a parameter inside it, but only a whole word can be one");
      }
    }
  }
}
