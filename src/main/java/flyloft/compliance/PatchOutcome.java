package flyloft.compliance;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.api.Doc;
import flyloft.inventory.Wire;
import flyloft.secrets.Redactor;
import java.util.List;

/** What a patch task says that it did, redacted. */
public record PatchOutcome(
    boolean failed,
    String applied,
    Reboot reboot,
    boolean rebooting,
    String message,
    List<PatchedPackage> packages) {
  private static final int MOST_PACKAGES = 20_000;

  private enum Status {
    PATCHED,
    FAILED
  }

  /** A version is empty where the package was absent. */
  public record PatchedPackage(
      String name,
      String arch,
      String before,
      String after,
      @Doc("Such as updated, unchanged or failed.") String status) {}

  /** Takes the output of flyloft::patch or stagehand::patch, and ignores other fields. */
  static PatchOutcome parse(JsonNode json, Redactor redactor) {
    Wire result = Wire.of(json, "The patch result");
    Fields fields = new Fields(redactor);
    List<Wire> packages = result.has("packages") ? result.objects("packages") : List.of();
    if (packages.size() > MOST_PACKAGES) {
      throw result.wrong("packages", "at most " + MOST_PACKAGES + " packages");
    }
    return new PatchOutcome(
        Fields.word(result, "status", Status.values()) == Status.FAILED,
        fields.optionalName(result, "applied"),
        reboot(result),
        Boolean.TRUE.equals(result.optionalFlag("rebooting")),
        result.has("_error") ? fields.message(result.object("_error"), "msg") : "",
        packages.stream()
            .map(
                one ->
                    new PatchedPackage(
                        fields.name(one, "name"),
                        fields.optionalName(one, "arch"),
                        fields.optionalName(one, "before"),
                        fields.optionalName(one, "after"),
                        fields.optionalName(one, "status")))
            .toList());
  }

  private static Reboot reboot(Wire result) {
    if (result.has("reboot_status")) {
      return Fields.word(result, "reboot_status", Reboot.values());
    } else if (!result.has("reboot_required")) {
      return Reboot.UNKNOWN;
    }
    return result.flag("reboot_required") ? Reboot.REQUIRED : Reboot.NOT_REQUIRED;
  }

  /** For a run that ended without a result. {@code why} must be redacted. */
  static PatchOutcome none(String why) {
    return new PatchOutcome(true, "", Reboot.UNKNOWN, false, why, List.of());
  }
}
