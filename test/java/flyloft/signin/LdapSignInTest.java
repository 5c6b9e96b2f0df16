package flyloft.signin;

import static flyloft.signin.OpenLdap.GROUPS;
import static flyloft.signin.OpenLdap.PEOPLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.unboundid.ldap.sdk.LDAPException;
import com.unboundid.ldap.sdk.Modification;
import com.unboundid.ldap.sdk.ModificationType;
import flyloft.adapters.pe.PuppetEnterprise;
import flyloft.api.Adapter;
import flyloft.db.Scheduler;
import flyloft.endpoints.TestApi;
import flyloft.endpoints.TestApi.Answer;
import flyloft.endpoints.TestApi.Sender;
import flyloft.http.Json;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LdapSignInTest {
  private static final String PASSWORD = "pässword (of) *all*";

  @AutoClose private static final OpenLdap LDAP = new OpenLdap("localhost");
  @AutoClose private static final Site SITE = new Site(access(""));

  private static String access(String more) {
    return "ldap {\n" + LDAP.settings() + more + "\n}";
  }

  private static Sender with(String more) {
    return SITE.server(access(more)).anonymous();
  }

  private static String person(String uid) throws LDAPException {
    return LDAP.add(
        "cn=%s (R&D\\, *$1*),%s".formatted(uid, PEOPLE),
        "inetOrgPerson",
        "sn: x",
        "uid: " + uid,
        "mail: " + uid + "@example.test",
        "userPassword: " + PASSWORD);
  }

  private static String group(String dn, String member) throws LDAPException {
    return LDAP.add(
        dn, "groupOfNames", "member: " + member, "member: cn=search,dc=example,dc=test");
  }

  private static Answer signIn(Sender sender, String user) {
    return Site.signIn(sender, "ldap", user, PASSWORD);
  }

  private static Answer signIn(String user) {
    return signIn(SITE.api.anonymous(), user);
  }

  private static void recheck() {
    SITE.admin.send("POST /sign-in/ldap/recheck").ok();
  }

  @AfterEach
  void endOtherServers() {
    SITE.shrink();
  }

  @Test
  void puppetEnterprisesTokenRouteTakesLocalUsersAndTheDirectorys() throws LDAPException {
    person("remote");
    SITE.admin.send("POST /users", Json.write(Map.of("name", "local", "password", PASSWORD))).ok();
    Adapter rbac =
        new PuppetEnterprise(SITE.api.services)
            .adapters().stream()
                .filter(it -> it.roots().contains("/rbac-api"))
                .findFirst()
                .orElseThrow();

    assertThat(
            Stream.of("remote", "local", "nobody")
                .map(login -> Json.write(Map.of("login", login, "password", PASSWORD)))
                .map(body -> SITE.api.anonymous().request("POST /rbac-api/v1/auth/token", body))
                .map(request -> rbac.handle(request).status()))
        .containsExactly(200, 200, 401);
  }

  @Test
  void groupsUnderTheBaseGiveTeamsInAnyLetterCase() throws LDAPException {
    String ann = person("Ann");
    group("cn=Puppet Auditors," + GROUPS, ann);
    group("cn=admins," + PEOPLE, ann);
    LDAP.add("cn=unix," + GROUPS, "posixGroup", "gidNumber: 7", "memberUid: Ann");
    SITE.auditors("auditors", "LDAP:PUPPET auditors");

    SITE.holder(signIn("aNN")).send("GET /audit").ok();

    assertThat(SITE.groups("ann")).containsExactly("ldap:puppet auditors");
    assertThat(SITE.admin.send("GET /users/ann").ok().path("email").asText())
        .isEqualTo("Ann@example.test");
    signIn(with("group-filter: \"(|(member={dn})(memberUid={user}))\""), "ann").ok();
    assertThat(SITE.groups("ann")).containsExactly("ldap:puppet auditors", "ldap:unix");
    Site.signIn(SITE.api.anonymous(), "password", "ann", PASSWORD).refused(401, "wrong");
  }

  @Test
  void wrongPasswordsAndOddNamesAreRefusedAndThrottled() throws LDAPException {
    person("bob");
    Sender sender = SITE.api.anonymous().from("198.51.100.1");
    for (String name : List.of("nobody", "*", "b*", "bob)(uid=*", "\\62ob", "ｂob", "")) {
      signIn(sender, name).refused(401, "wrong");
    }
    for (int n = 0; n < 10; n++) {
      Site.signIn(sender, "ldap", "bob", "x".repeat(n)).refused(401, "wrong");
    }
    signIn(sender, "BOB ").refused(429, "Too many");
    assertThat(LdapSettings.fill("(uid={user})", "*)({dn}$1\\", "x").getAssertionValue())
        .isEqualTo("*)({dn}$1\\");
  }

  @Test
  void aNameThatFitsTwoEntriesFitsNeither() throws LDAPException {
    person("twin");
    LDAP.add("uid=twin," + PEOPLE, "inetOrgPerson", "cn: x", "sn: x", "userPassword: " + PASSWORD);
    signIn("twin").refused(401, "wrong");
  }

  @Test
  void tlsChecksTheAuthorityAndTheHostName(@TempDir Path dir) throws Exception {
    person("cat");
    Path saved =
        Files.writeString(
            dir.resolve("ca.pem"),
            "\uFEFF" + Files.readString(LDAP.certificate).replace("\n", "\r\n") + "\r\n");
    signIn(with("urls: [\"%s\"], ca-file: \"%s\"".formatted(LDAP.ldapUrl, saved)), "cat").ok();
    signIn(
            with("urls: [\"%s\", \"%s\"], ca-file: null".formatted(LDAP.ldapUrl, LDAP.ldapsUrl)),
            "cat")
        .refused(503, "directory");
    try (OpenLdap misnamed = new OpenLdap("other.example.test")) {
      String urls = "urls: [\"%s\", \"%s\"]".formatted(misnamed.ldapsUrl, misnamed.ldapUrl);
      signIn(with(misnamed.settings() + urls), "cat").refused(503, "directory");
      signIn(with(misnamed.settings() + urls + ", start-tls: false"), "cat").refused(401, "wrong");
    }
  }

  @Test
  void anOutageIsNeverAWrongPasswordAndTheNextServerIsTried() throws Exception {
    person("dan");
    Sender dan = SITE.holder(signIn("dan"));
    List<String> refusals = SITE.refusals();
    try (ServerSocket silent = OpenLdap.listener()) {
      String urls =
          "timeout: 200ms, urls: [\"ldap://127.0.0.1:%1$d\", \"ldaps://127.0.0.1:%1$d\"]"
              .formatted(silent.getLocalPort());
      for (String broken :
          List.of(urls, "bind-password: old", "user-base: \"ou=gone,dc=example,dc=test\"")) {
        TestApi server = SITE.server("throttle.per-user: 1\n" + access(broken));
        signIn(server.anonymous(), "dan").refused(503, "directory");
        signIn(server.anonymous(), "dan").refused(503, "directory");
        server
            .user("admin" + broken.length(), "*")
            .send("POST /sign-in/ldap/recheck")
            .refused(503, "directory");
      }
    }
    dan.send("GET /me").ok();
    assertThat(SITE.refusals()).isEqualTo(refusals);
    try (OpenLdap dead = new OpenLdap("localhost")) {
      dead.stop();
      signIn(with("urls: [\"%s\", \"%s\"]".formatted(dead.ldapsUrl, LDAP.ldapsUrl)), "dan").ok();
    }
  }

  @Test
  void leavingAGroupOrTheDirectoryReachesApiTokensAndCertificates() throws LDAPException {
    String eve = person("eve");
    String ops = group("cn=ops," + GROUPS, eve);
    SITE.auditors("ops", "ldap:ops");
    Sender token = SITE.holder(SITE.holder(signIn("eve")).send("POST /tokens"));
    SITE.admin
        .with("if-match", "*")
        .send("PATCH /users/eve", "{'certname': 'eve.example.test'}")
        .ok();
    recheck();
    token.send("GET /audit").ok();

    LDAP.root.modify(ops, new Modification(ModificationType.DELETE, "member", eve));
    try (Scheduler scheduler = new Scheduler(SITE.api.services.database())) {
      SITE.signIn().schedule(scheduler);
      await().atMost(Duration.ofMinutes(1)).until(() -> token.send("GET /audit").status() == 403);
    }

    LDAP.root.modifyDN(eve, "cn=eve", true, GROUPS);
    recheck();
    token.send("GET /me").refused(401, "token");
    SITE.api.certificate("eve.example.test").send("GET /me").refused(401, "no user's");
    assertThat(SITE.admin.send("GET /users/eve").ok().path("missing").asBoolean()).isTrue();

    LDAP.root.modifyDN("cn=eve," + GROUPS, "cn=eve", true, PEOPLE);
    recheck();
    token.send("GET /me").ok();
    assertThat(SITE.admin.send("GET /audit?action=user.sync&object=eve").items("via")).hasSize(4);
  }

  @Test
  void theEntrySaysWhoSomeoneIsAndNotTheName() throws LDAPException {
    person("root");
    signIn("root").refused(409, "another user");
    assertThat(SITE.admin.send("GET /users/root").ok().path("source").asText()).isEqualTo("local");

    String fay = person("fay");
    signIn("fay").ok();
    LDAP.root.modify(fay, new Modification(ModificationType.REPLACE, "uid", "faye"));
    assertThat(signIn("faye").ok().path("user").asText()).isEqualTo("fay");
    LDAP.root.delete(fay);
    person("fay");
    signIn("fay").refused(409, "another user");
  }

  @Test
  void aDisabledUserStaysOut() throws LDAPException {
    person("gus");
    signIn("gus").ok();
    SITE.admin.with("if-match", "*").send("PATCH /users/gus", "{'disabled': true}").ok();
    recheck();
    signIn("gus").refused(403, "disabled");
    assertThat(SITE.refusals()).endsWith("gus|ldap|The user 'gus' is disabled");
  }
}
