package flyloft.ca;

import flyloft.sandbox.Call;

/** The requests that agents and {@code puppetserver ca} send to the CA. */
public final class CaCalls {
  public static final String V1 = "/puppet-ca/v1/";

  private CaCalls() {}

  public static Call text(String route) {
    return Call.get(V1 + route).accepting("text/plain");
  }

  public static Call certificate(String name) {
    return text("certificate/" + name);
  }

  public static Call crl() {
    return text("certificate_revocation_list/ca");
  }

  public static Call submit(String name, String csr) {
    return Call.put(V1 + "certificate_request/" + name, "text/plain", csr).accepting("text/plain");
  }

  static Call submit(Csrs csr) {
    return submit(csr.name, csr.pem());
  }

  public static Call status(String name) {
    return Call.get(V1 + "certificate_status/" + name);
  }

  public static Call statuses(String query) {
    return Call.get(V1 + "certificate_statuses/any_key" + query);
  }

  public static Call change(String name, String json) {
    return Call.put(V1 + "certificate_status/" + name, "application/json", json);
  }

  public static Call sign(String name) {
    return change(name, "{\"desired_state\": \"signed\"}");
  }

  public static Call revoke(String name) {
    return change(name, "{\"desired_state\": \"revoked\"}");
  }

  public static Call delete(String name) {
    return Call.of("DELETE", V1 + "certificate_status/" + name);
  }

  public static Call renew() {
    return Call.post(V1 + "certificate_renewal", "text/plain", "").accepting("text/plain");
  }

  /** The same call, for another space. */
  static Call in(String space, Call call) {
    String target = call.target().replace(V1, V1 + "spaces/" + space + "/");
    return new Call(call.method(), target, call.headers(), call.body());
  }
}
