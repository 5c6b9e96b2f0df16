package flyloft.ca.policy;

import flyloft.ca.x509.Csr;

/** Decides whether a request is signed at once. If it cannot tell, it throws a 503. */
@FunctionalInterface
public interface Autosign {
  boolean allows(Csr csr);
}
