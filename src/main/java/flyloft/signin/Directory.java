package flyloft.signin;

import com.unboundid.ldap.sdk.DN;
import com.unboundid.ldap.sdk.Filter;
import com.unboundid.ldap.sdk.LDAPConnection;
import com.unboundid.ldap.sdk.LDAPConnectionOptions;
import com.unboundid.ldap.sdk.LDAPException;
import com.unboundid.ldap.sdk.LDAPURL;
import com.unboundid.ldap.sdk.ResultCode;
import com.unboundid.ldap.sdk.SearchRequest;
import com.unboundid.ldap.sdk.SearchResultEntry;
import com.unboundid.ldap.sdk.SearchScope;
import com.unboundid.ldap.sdk.extensions.StartTLSExtendedRequest;
import com.unboundid.util.ssl.HostNameSSLSocketVerifier;
import flyloft.access.Names;
import flyloft.http.Problem;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import javax.net.SocketFactory;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Talks to LDAP, over a new connection each time, to the first server that works. */
record Directory(LdapSettings settings) {
  static final String SOURCE = "ldap";

  private static final Logger LOG = LoggerFactory.getLogger(Directory.class);
  // Servers differ in how they say that an entry has no password, or is locked.
  private static final Set<ResultCode> REFUSALS =
      Set.of(
          ResultCode.INVALID_CREDENTIALS,
          ResultCode.INAPPROPRIATE_AUTHENTICATION,
          ResultCode.CONSTRAINT_VIOLATION);

  private interface Work<T> {
    T on(LDAPConnection connection) throws LDAPException;
  }

  /** Empty for a wrong name or password. */
  Optional<Identity> authenticate(String name, String password) {
    // To LDAP, an empty password asks for an anonymous bind, which succeeds. And it takes many odd
    // spellings for one name, each of which would get its own allowance of guesses.
    if (password.isEmpty() || !Names.isValid(name)) {
      return Optional.empty();
    }
    return ask(
        connection -> {
          SearchResultEntry entry =
              user(connection, LdapSettings.fill(settings.userFilter(), name, ""));
          if (entry == null) {
            return Optional.empty();
          }
          // Before the bind, so that it sees what a later recheck will.
          Identity identity = identity(connection, entry);
          return binds(connection, entry.getDN(), password)
              ? Optional.of(identity)
              : Optional.empty();
        });
  }

  /**
   * What the directory says of each subject now: empty for one that it has lost. A subject whose
   * entry cannot be read is left out, so that it does not hold up the others.
   */
  Map<String, Optional<Identity>> lookUp(List<String> subjects) {
    return ask(
        connection -> {
          Filter anyUser = Filter.create(settings.userFilter().replaceAll("\\**\\{user}\\**", "*"));
          Map<String, Optional<Identity>> found = new HashMap<>();
          for (String subject : subjects) {
            Filter same =
                Filter.createEqualityFilter(
                    settings.idAttribute(), HexFormat.of().parseHex(subject));
            SearchResultEntry entry = user(connection, Filter.createANDFilter(same, anyUser));
            try {
              found.put(
                  subject,
                  entry == null ? Optional.empty() : Optional.of(identity(connection, entry)));
            } catch (LDAPException e) {
              if (!Set.of(ResultCode.NO_SUCH_ATTRIBUTE, ResultCode.SIZE_LIMIT_EXCEEDED)
                  .contains(e.getResultCode())) {
                throw e;
              }
              LOG.warn("Cannot recheck an LDAP user: {}", e.getMessage());
            }
          }
          return found;
        });
  }

  private <T> T ask(Work<T> work) {
    for (LDAPURL url : settings.urls()) {
      try (LDAPConnection connection = unconnected(url)) {
        connect(connection, url);
        return work.on(connection);
      } catch (LDAPException | IOException e) {
        LOG.warn("The LDAP server {} failed: {}", url, e.toString());
      }
    }
    throw Problem.unavailable(
        "The directory cannot be asked; the server's log has the cause", Duration.ofSeconds(30));
  }

  private LDAPConnection unconnected(LDAPURL url) throws IOException {
    LDAPConnectionOptions options = new LDAPConnectionOptions();
    options.setConnectTimeoutMillis((int) settings.timeout().toMillis());
    options.setResponseTimeoutMillis(settings.timeout().toMillis());
    options.setUseSynchronousMode(true);
    options.setFollowReferrals(false);
    options.setSSLSocketVerifier(new HostNameSSLSocketVerifier(/* allowWildcards= */ true));
    SocketFactory sockets = isLdaps(url) ? settings.trust().sockets() : SocketFactory.getDefault();
    return new LDAPConnection(new TimedSockets(sockets, settings.timeout()), options);
  }

  private static boolean isLdaps(LDAPURL url) {
    return url.getScheme().equals("ldaps");
  }

  private void connect(LDAPConnection connection, LDAPURL url) throws LDAPException, IOException {
    connection.connect(url.getHost(), url.getPort());
    if (!isLdaps(url) && settings.startTls()) {
      ResultCode result =
          connection
              .processExtendedOperation(new StartTLSExtendedRequest(settings.trust().sockets()))
              .getResultCode();
      if (!result.equals(ResultCode.SUCCESS)) {
        throw new LDAPException(result, "It refused StartTLS");
      }
    }
    LdapSettings.Bind bind = settings.bind();
    if (bind != null && !binds(connection, bind.dn().toString(), bind.password())) {
      throw new IOException("It refused flyloft.access.ldap.bind-dn and bind-password");
    }
  }

  private static boolean binds(LDAPConnection connection, String dn, String password)
      throws LDAPException {
    try {
      return connection.bind(dn, password).getResultCode().equals(ResultCode.SUCCESS);
    } catch (LDAPException e) {
      if (REFUSALS.contains(e.getResultCode())) {
        return false;
      }
      throw e;
    }
  }

  private @Nullable SearchResultEntry user(LDAPConnection connection, Filter filter)
      throws LDAPException {
    List<SearchResultEntry> entries =
        search(
            connection,
            settings.userBase(),
            filter,
            settings.idAttribute(),
            settings.nameAttribute(),
            "displayName",
            "cn",
            "mail",
            "memberOf");
    if (entries.size() > 1) {
      LOG.warn(
          "{} and {} both fit flyloft.access.ldap.user-filter, so neither can sign in",
          entries.get(0).getDN(),
          entries.get(1).getDN());
    }
    return entries.size() == 1 ? entries.get(0) : null;
  }

  private List<SearchResultEntry> search(
      LDAPConnection connection, DN base, Filter filter, String... attributes)
      throws LDAPException {
    SearchRequest request = new SearchRequest(base.toString(), SearchScope.SUB, filter, attributes);
    request.setTimeLimitSeconds((int) Math.max(1, settings.timeout().toSeconds()));
    return connection.search(request).getSearchEntries();
  }

  private Identity identity(LDAPConnection connection, SearchResultEntry entry)
      throws LDAPException {
    for (String attribute : List.of(settings.idAttribute(), settings.nameAttribute())) {
      if (!entry.hasAttribute(attribute)) {
        throw new LDAPException(
            ResultCode.NO_SUCH_ATTRIBUTE,
            "%s shows no %s (flyloft.access.ldap.id-attribute and name-attribute)"
                .formatted(entry.getDN(), attribute));
      }
    }
    String name = entry.getAttributeValue(settings.nameAttribute());
    return new Identity(
        SOURCE,
        // As bytes, since Active Directory's is not text.
        HexFormat.of().formatHex(entry.getAttributeValueBytes(settings.idAttribute())),
        name,
        entry.getAttributeValue(entry.hasAttribute("displayName") ? "displayName" : "cn"),
        entry.getAttributeValue("mail"),
        groups(connection, entry, name),
        /* admitted= */ true);
  }

  private List<String> groups(LDAPConnection connection, SearchResultEntry entry, String name)
      throws LDAPException {
    DN base = settings.groupBase();
    if (base == null) {
      return List.of();
    }
    String template = settings.groupFilter();
    List<String> dns =
        template == null
            ? List.of(
                Objects.requireNonNullElse(entry.getAttributeValues("memberOf"), new String[0]))
            : search(
                    connection,
                    base,
                    LdapSettings.fill(template, name, entry.getDN()),
                    SearchRequest.NO_ATTRIBUTES)
                .stream()
                .map(SearchResultEntry::getDN)
                .toList();
    List<String> groups = new ArrayList<>();
    for (String text : dns) {
      DN dn = new DN(text);
      // Whoever may make a group elsewhere could otherwise give it the name of one that counts.
      if (dn.isDescendantOf(base, /* allowEquals= */ true)) {
        groups.add(dn.getRDN().getAttributeValues()[0]);
      }
    }
    return groups;
  }
}
