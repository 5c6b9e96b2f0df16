package flyloft.stateful;

import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/** What the cache said in a walk. One that never hits would never be stale either. */
final class Tally {
  private final Map<String, Integer> verdicts = new TreeMap<>();
  private final Map<String, Integer> compiledBy = new HashMap<>();
  private int answers;
  private int deploys;
  private int hitsAfterDeploy;
  private int hitsOfTheOtherServer;

  void count(String verdict, boolean afterDeploy, String question, int server) {
    boolean hit = verdict.equals("hit");
    answers++;
    verdicts.merge(verdict.replaceFirst(":.*", "").replace("; reason=", " "), 1, Integer::sum);
    deploys += afterDeploy ? 1 : 0;
    hitsAfterDeploy += hit && afterDeploy ? 1 : 0;
    hitsOfTheOtherServer += hit && compiledBy.getOrDefault(question, server) != server ? 1 : 0;
    if (verdict.startsWith("miss")) {
      compiledBy.put(question, server);
    }
  }

  double shareOf(String verdict) {
    return verdicts.getOrDefault(verdict, 0) / (double) answers;
  }

  double shareOfHitsAfterADeploy() {
    return hitsAfterDeploy / (double) deploys;
  }

  int hitsOfTheOtherServer() {
    return hitsOfTheOtherServer;
  }

  @Override
  public String toString() {
    return "%d answers %s; %d hits among the %d right after a deploy; %d hits last compiled by the other server"
        .formatted(answers, verdicts, hitsAfterDeploy, deploys, hitsOfTheOtherServer);
  }
}
