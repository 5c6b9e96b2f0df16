package flyloft.ca.authority;

import flyloft.http.Problem;
import java.util.Map;
import java.util.Optional;
import org.bouncycastle.asn1.x500.X500Name;

/** All authorities and spaces, as of one version of {@link Authorities#TOPIC}. */
public record Directory(
    long version, Map<String, Authority> authorities, Map<String, Space> spaces) {
  public Space space(String name) {
    return findSpace(name)
        .orElseThrow(
            () ->
                Problem.notFound(
                    name.equals(Space.AGENTS)
                        ? "There is no CA yet: start the server, or use ca init or ca import"
                        : "There is no space " + name));
  }

  public Optional<Space> findSpace(String name) {
    return Optional.ofNullable(spaces.get(name));
  }

  public Authority authority(String name) {
    return Optional.ofNullable(authorities.get(name))
        .orElseThrow(
            () ->
                Problem.notFound(
                    "There is no authority " + name + ", only " + authorities.keySet()));
  }

  /** No two authorities have the same subject. */
  public Optional<Authority> withSubject(X500Name subject) {
    return authorities.values().stream()
        .filter(authority -> authority.certificate().getSubject().equals(subject))
        .findFirst();
  }
}
