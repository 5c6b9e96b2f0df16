package flyloft.catalog;

import flyloft.classify.GroupTree;
import flyloft.hiera.Snapshot;
import org.jspecify.annotations.Nullable;

/**
 * A change to forecast. Saved data is taken once, so that an edit meanwhile does not count as a
 * part of it. A proposed snapshot or tree that is the saved object stands for no change.
 *
 * @param to the environment whose code the nodes would get; null for their own
 * @param move whether they would move there. Otherwise its code takes the place of theirs.
 * @param evenUncacheable whether to compile nodes whose functions may have effects
 * @param loadsLibraries whether to compile with Ruby that would stay in the agents' JRubies
 */
public record Scenario(
    @Nullable String to,
    boolean move,
    Snapshot savedHiera,
    Snapshot hiera,
    GroupTree savedGroups,
    GroupTree groups,
    boolean evenUncacheable,
    boolean loadsLibraries,
    int maxCompiles) {

  World asSaved(World world) {
    world.propose(savedHiera);
    world.classified().classifying().propose(savedGroups);
    return world;
  }

  World asProposed(World world, ProposedExports exports) {
    world.propose(hiera);
    world.classified().classifying().propose(groups);
    world.propose(exports);
    return world;
  }

  @SuppressWarnings("ReferenceEquality")
  boolean changes(Input.Type type) {
    return type == Input.Type.HIERA ? hiera != savedHiera : groups != savedGroups;
  }
}
