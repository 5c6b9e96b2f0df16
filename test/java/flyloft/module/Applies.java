package flyloft.module;

import static org.assertj.core.api.Assertions.assertThat;

import flyloft.sandbox.Outcome;
import flyloft.sandbox.ThrowawayRoot;

/** What must come of applying a manifest in a throwaway root. */
record Applies(ThrowawayRoot root) {
  /** The first time changes something, and the second nothing. Returns the first one's output. */
  String once(String manifest) {
    Outcome first = root.apply(manifest);
    assertThat(first.status()).as(first.output()).isEqualTo(2);
    // A root has no address but 127.0.0.1.
    assertThat(first.output())
        .doesNotContainPattern("Warning: (?!Could not retrieve either serverip)");
    Outcome second = root.apply(manifest);
    assertThat(second.status()).as(second.output()).isZero();
    return first.output();
  }

  void refused(String manifest, String... reasons) {
    Outcome run = root.apply(manifest);
    assertThat(run.status()).as(run.output()).isIn(1, 4, 6);
    assertThat(run.output()).contains(reasons);
  }
}
