package flyloft.ca.enrol;

import flyloft.ca.store.RequestStore;
import flyloft.ca.store.RequestStore.RequestRow;
import flyloft.ca.x509.Csr;
import flyloft.ca.x509.Status;
import flyloft.secrets.Keyring;
import java.util.Optional;
import org.jdbi.v3.core.Handle;

/** Pending requests, which rest encrypted. */
public record Requests(Keyring keyring) {
  public record Pending(long id, Csr csr) {}

  public void put(Handle db, String space, String name, Csr csr) {
    RequestStore.put(db, space, name, seal(space, name, csr), Status.of(name, csr));
  }

  public Optional<Pending> find(Handle db, String space, String name) {
    return RequestStore.find(db, space, name)
        .map(
            row ->
                new Pending(
                    row.id(), Csr.decode(keyring.unseal(row.encrypted(), context(space, name)))));
  }

  /** Encrypts them again, with the newest data key. */
  public void reseal(Handle db, String space) {
    for (String name : RequestStore.names(db, space)) {
      find(db, space, name)
          .map(pending -> new RequestRow(pending.id(), seal(space, name, pending.csr())))
          .ifPresent(row -> RequestStore.reseal(db, space, name, row));
    }
  }

  private byte[] seal(String space, String name, Csr csr) {
    return keyring.seal(csr.der(), context(space, name));
  }

  private static String context(String space, String name) {
    return "the request of " + name + " in " + space;
  }
}
