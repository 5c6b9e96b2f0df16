package flyloft.compliance;

/** Whether a node needs a reboot. */
public enum Reboot {
  REQUIRED,
  NOT_REQUIRED,
  UNKNOWN
}
