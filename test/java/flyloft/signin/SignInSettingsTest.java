package flyloft.signin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import flyloft.config.SettingException;
import flyloft.config.Settings;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SignInSettingsTest {
  private static final String ALL_ON =
      """
      access {
        public-url: "https://puppet.example.test"
        ldap { urls: ["LDAPS://ldap.example.test"], user-base: "dc=example,dc=test" }
        oidc { issuer: "https://id.example.test", client-id: a, client-secret: hunter2 }
        github { client-id: b, client-secret: hunter2, organizations: [acme] }
      }
      """;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          public-url: null                             | public-url
          public-url: "http://puppet.example.test"     | public-url
          throttle.per-user: 0                         | throttle.per-user
          group-lifetime: 1m                           | ldap.recheck-interval
          ldap.urls: ["ldap.example.test"]             | ldap.urls
          ldap.urls: ["ldap://a.example.test:99999"]   | ldap.urls
          ldap.user-base: null                         | ldap.user-base
          ldap.user-base: people                       | ldap.user-base
          ldap.user-filter: "(uid=ann)"                | ldap.user-filter
          ldap.user-filter: "(uid={user}"              | ldap.user-filter
          ldap.user-filter: "(&(a={user})(b={dn}))"    | ldap.user-filter
          ldap.group-filter: "(member={dn})"           | ldap.group-base
          ldap.bind-dn: "cn=search"                    | ldap.bind-password
          ldap.bind-password: x                        | ldap.bind-dn
          ldap.id-attribute: "a b"                     | ldap.id-attribute
          ldap.ca-file: /no/such/file                  | ldap.ca-file
          ldap.timeout: 5                              | ldap.timeout
          oidc.ca-file: /dev/null                      | oidc.ca-file
          oidc.issuer: "http://id.example.test"        | oidc.issuer
          oidc.client-secret: ""                       | oidc.client-secret
          oidc.scopes: [profile]                       | oidc.scopes
          github.organizations: []                     | github.organizations
          github.api-url: "api.example.test"           | github.api-url
          github.timeout: 30d                          | github.timeout
          """)
  void aMistakeIsNamedAtStart(String mistake, String setting) {
    assertThatThrownBy(() -> SignInSettings.checked(Settings.parse(ALL_ON + "access." + mistake)))
        .isInstanceOf(SettingException.class)
        .hasMessageStartingWith("Wrong setting flyloft.access." + setting + ":");
  }

  @Test
  void theApiOfGitHubItselfIsOnAnotherHostAndSecretsAreNeverPrinted() {
    SignInSettings settings =
        SignInSettings.checked(
            Settings.parse(ALL_ON + "access.ldap { bind-dn: \"cn=a\", bind-password: hunter2 }"));
    assertThat(settings.github().orElseThrow().apiUrl()).isEqualTo("https://api.github.com");
    assertThat(settings.toString()).doesNotContain("hunter2");
  }
}
