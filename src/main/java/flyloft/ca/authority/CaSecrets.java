package flyloft.ca.authority;

import static java.nio.charset.StandardCharsets.UTF_8;

import flyloft.audit.Actor;
import flyloft.audit.AuditStore;
import flyloft.ca.store.SecretStore;
import flyloft.http.Problem;
import flyloft.secrets.Keyring;
import java.util.Optional;
import org.jdbi.v3.core.Handle;

/** Named texts that the CA keeps encrypted. */
public record CaSecrets(Keyring keyring) {
  /** One that an operator gives. */
  public void set(Handle db, Actor actor, String name, String value) {
    put(db, name, value);
    AuditStore.add(db, actor, "ca-secret.set", name);
  }

  public void delete(Handle db, Actor actor, String name) {
    if (!SecretStore.delete(db, name)) {
      throw Problem.notFound("There is no secret " + name);
    }
    AuditStore.add(db, actor, "ca-secret.delete", name);
  }

  /** Encrypts them again, with the newest data key. */
  public void reseal(Handle db) {
    for (String name : SecretStore.names(db)) {
      find(db, name).ifPresent(value -> put(db, name, value));
    }
  }

  void put(Handle db, String name, String value) {
    SecretStore.put(db, name, keyring.seal(value.getBytes(UTF_8), context(name)));
  }

  public Optional<String> find(Handle db, String name) {
    return SecretStore.find(db, name)
        .map(stored -> new String(keyring.unseal(stored, context(name)), UTF_8));
  }

  private static String context(String name) {
    return "the CA secret " + name;
  }
}
