package flyloft.signin;

import com.unboundid.ldap.sdk.DN;
import com.unboundid.ldap.sdk.Filter;
import com.unboundid.ldap.sdk.LDAPException;
import com.unboundid.ldap.sdk.LDAPURL;
import flyloft.config.SettingException;
import flyloft.config.Settings;
import flyloft.config.Trust;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The {@code access.ldap} block.
 *
 * @param bind null to search anonymously
 * @param groupBase null to read no groups
 * @param groupFilter null to read memberOf
 */
record LdapSettings(
    List<LDAPURL> urls,
    boolean startTls,
    Trust trust,
    Duration timeout,
    @Nullable Bind bind,
    DN userBase,
    String userFilter,
    String idAttribute,
    String nameAttribute,
    @Nullable DN groupBase,
    @Nullable String groupFilter,
    Duration recheckInterval) {
  private static final String BLOCK = "access.ldap";
  private static final String URLS = BLOCK + ".urls";
  private static final Pattern PLACE = Pattern.compile("\\{(user|dn)}");

  /** The account that searches. */
  record Bind(DN dn, String password) {
    @Override
    public String toString() {
      return dn.toString();
    }
  }

  static Optional<LdapSettings> from(Settings settings) {
    List<LDAPURL> urls = settings.texts(URLS).stream().map(LdapSettings::url).toList();
    boolean startTls = settings.flag(BLOCK + ".start-tls");
    Duration timeout = SignInSettings.timeout(settings, BLOCK);
    Duration recheckInterval = settings.duration(BLOCK + ".recheck-interval");
    String userFilter = filter(settings, BLOCK + ".user-filter", "\\{user}", "(uid={user})");
    String groupFilter =
        isSet(settings, "group-filter")
            ? filter(settings, BLOCK + ".group-filter", PLACE.pattern(), "(member={dn})")
            : null;
    if (urls.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        new LdapSettings(
            urls,
            startTls,
            Trust.from(settings, BLOCK),
            timeout,
            isSet(settings, "bind-dn") || isSet(settings, "bind-password") ? bind(settings) : null,
            dn(settings, BLOCK + ".user-base", URLS),
            userFilter,
            attribute(settings, BLOCK + ".id-attribute"),
            attribute(settings, BLOCK + ".name-attribute"),
            isSet(settings, "group-base") || groupFilter != null
                ? dn(settings, BLOCK + ".group-base", BLOCK + ".group-filter")
                : null,
            groupFilter,
            recheckInterval));
  }

  private static boolean isSet(Settings settings, String name) {
    return settings.optionalText(BLOCK + "." + name).isPresent();
  }

  private static Bind bind(Settings settings) {
    String dn = BLOCK + ".bind-dn";
    String password = BLOCK + ".bind-password";
    return new Bind(dn(settings, dn, password), SignInSettings.required(settings, password, dn));
  }

  private static LDAPURL url(String text) {
    String wanted = "give addresses such as ldaps://ldap.example.com, with no path";
    if (!text.matches("(?i)ldaps?://[^/?@\\s]+/?")) {
      throw new SettingException(URLS, wanted);
    }
    try {
      return new LDAPURL(text);
    } catch (LDAPException e) {
      throw new SettingException(URLS, wanted + " (" + e.getMessage() + ")");
    }
  }

  private static DN dn(Settings settings, String name, String because) {
    try {
      return new DN(SignInSettings.required(settings, name, because));
    } catch (LDAPException e) {
      throw new SettingException(name, "give a DN such as ou=people,dc=example,dc=com");
    }
  }

  private static String attribute(Settings settings, String name) {
    if (!settings.text(name).matches("[A-Za-z][\\w-]*")) {
      throw new SettingException(name, "give the name of one attribute");
    }
    return settings.text(name);
  }

  private static String filter(Settings settings, String name, String places, String example) {
    String template = settings.text(name).strip();
    String filled = template.replaceAll(places, "x");
    String wanted = "give a filter such as " + example;
    if (filled.equals(template) || filled.matches("(?s).*\\{\\w+}.*")) {
      throw new SettingException(name, wanted);
    }
    try {
      var unused = Filter.create(filled);
      return template;
    } catch (LDAPException e) {
      throw new SettingException(name, wanted + " (" + e.getMessage() + ")");
    }
  }

  /** Puts values into a filter, escaped. One pass, so that no value is read as a place. */
  static Filter fill(String template, String user, String dn) throws LDAPException {
    return Filter.create(
        PLACE
            .matcher(template)
            .replaceAll(
                place ->
                    Matcher.quoteReplacement(
                        Filter.encodeValue(place.group(1).equals("dn") ? dn : user))));
  }
}
