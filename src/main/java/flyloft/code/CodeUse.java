package flyloft.code;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.ArrayList;
import java.util.Base64;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The code that one catalog was made from. It can be held against any snapshot. */
public final class CodeUse {
  /** The environment's name and directory, both of which a catalog shows. */
  @JsonProperty final String place;

  /** Every key that a YAML file was asked for, in order. */
  @JsonProperty final List<String> keys;

  /** By module, and the environment's data by file: the parts that nodes have in common. */
  @JsonProperty final List<List<Dependency>> groups;

  /** The last snapshot in which all of it held. Its digest would leave out owners and times. */
  private volatile long heldIn;

  @JsonCreator
  CodeUse(
      @JsonProperty("place") String place,
      @JsonProperty("keys") List<String> keys,
      @JsonProperty("groups") List<List<Dependency>> groups) {
    this.place = place;
    this.keys = keys;
    this.groups = groups;
  }

  static String placeOf(CodeSnapshot code) {
    return code.name() + " " + code.root();
  }

  public List<Dependency> dependencies() {
    return all().toList();
  }

  /** All but the paths that hold this text, such as a node's name: what its role has in common. */
  public CodeUse apartFrom(String text) {
    List<Dependency> others = all().filter(used -> !used.path().contains(text)).toList();
    return new CodeUse(place, keys, List.of(others));
  }

  /** The rest. To keep it small, a data file counts whole. */
  public CodeUse about(String text) {
    List<Dependency> own =
        all()
            .filter(used -> used.path().contains(text))
            .map(
                used ->
                    new Dependency(used.kind(), used.module(), used.path(), used.digest(), "", ""))
            .toList();
    return new CodeUse(place, List.of(), List.of(own));
  }

  /** Whether a compile with this snapshot would find the same code, in the same place. */
  public boolean holdsIn(CodeSnapshot code) {
    CodeStates states = code.states().orElse(null);
    if (states == null || states.serial == heldIn) {
      return states != null;
    }
    boolean holds = isInPlaceIn(code) && all().allMatch(dependency -> holds(dependency, code));
    if (holds) {
      heldIn = states.serial;
    }
    return holds;
  }

  /** False for another environment, and after a deploy with versioned_environment_dirs. */
  public boolean isInPlaceIn(CodeSnapshot code) {
    return place.equals(placeOf(code));
  }

  /**
   * What differs in a snapshot of this or any other environment; everything, if that snapshot has
   * no {@linkplain CodeSnapshot#digest digest}. An edited YAML file differs until some compile on
   * this server has read it, and from then on only if it answers differently.
   */
  public List<Dependency> changesIn(CodeSnapshot code) {
    return all().filter(dependency -> !holds(dependency, code)).toList();
  }

  /** The keys that a data file was asked for. Empty for other kinds. */
  public List<String> keysAskedOf(Dependency data) {
    return BitSet.valueOf(Base64.getDecoder().decode(data.asked())).stream()
        .mapToObj(keys::get)
        .toList();
  }

  /** The digest of each asked key that a data file has. Empty for other kinds, or if unknown. */
  public Optional<Map<String, String>> keysFoundIn(Dependency data, CodeSnapshot code) {
    return code.yamlKeys()
        .find(data.digest())
        .filter(values -> data.kind() == Dependency.Kind.DATA)
        .map(
            values ->
                keysAskedOf(data).stream()
                    .filter(values::containsKey)
                    .collect(Collectors.toMap(key -> key, key -> values.getOrDefault(key, ""))));
  }

  /** Equal for catalogs that were made from the same files. */
  public String digest() {
    List<String> fields = new ArrayList<>(List.of(place));
    all().forEach(dependency -> fields.addAll(List.of(dependency.label(), dependency.digest())));
    return CodeStates.digest(fields);
  }

  private Stream<Dependency> all() {
    return groups.stream().flatMap(List::stream);
  }

  private boolean holds(Dependency used, CodeSnapshot code) {
    String now =
        code.states().map(states -> states.of(used.kind(), used.module(), used.path())).orElse("");
    return now.equals(used.digest())
        || (used.kind() == Dependency.Kind.DATA
            && code.yamlKeys()
                .find(now)
                .filter(
                    values -> YamlKeys.answers(values, keysAskedOf(used)).equals(used.answers()))
                .isPresent());
  }
}
