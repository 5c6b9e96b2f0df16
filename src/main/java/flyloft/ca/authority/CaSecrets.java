package flyloft.ca.authority;

import static java.nio.charset.StandardCharsets.UTF_8;

import flyloft.ca.store.SecretStore;
import flyloft.secrets.Keyring;
import java.util.Optional;
import org.jdbi.v3.core.Handle;

/** Named texts that the CA keeps encrypted. */
public record CaSecrets(Keyring keyring) {
  public void put(Handle db, String name, String value) {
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
