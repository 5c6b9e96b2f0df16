package flyloft.impact;

/** What an analysis says of one node. */
public enum Outcome {
  /** Its compile would fail. */
  FAILED,
  /** Its catalog would differ. */
  CHANGED,
  /** Its catalog would be the same, but not a file that it fetches. */
  FILES,
  UNKNOWN,
  /** The change reaches it, and its catalog comes out the same. */
  SAME,
  /** The change touches nothing that its compile reads. */
  UNAFFECTED,
  WAITING
}
