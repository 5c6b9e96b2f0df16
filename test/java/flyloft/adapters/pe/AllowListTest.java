package flyloft.adapters.pe;

import static flyloft.access.Permission.CERTIFICATES_READ;
import static flyloft.access.Permission.GROUPS_READ;
import static flyloft.access.Permission.GROUPS_WRITE;
import static flyloft.access.Permission.NODES_READ;
import static flyloft.access.Permission.NODES_WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import flyloft.access.AllowList;
import flyloft.access.AllowLists;
import flyloft.access.Permission;
import flyloft.adapters.pe.BuiltInGroups.BuiltIn;
import flyloft.adapters.pe.TestSite.Reply;
import flyloft.config.Settings;
import flyloft.endpoints.TestApi.Sender;
import flyloft.http.Client;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class AllowListTest {
  @AutoClose private static final TestSite SITE = new TestSite();
  private static final AllowLists LISTS =
      new AllowLists(SITE.settings, SITE.api.services.database());

  /** As CloudBolt does it: the whole group, read and sent back. */
  private static Reply list(Sender sender, BuiltIn builtIn, String certname) {
    JsonNode group = SITE.get("/groups/" + builtIn.id());
    ((ArrayNode) group.findValue(builtIn.place().name())).add(certname);
    return SITE.classifier(sender, "POST /groups/" + builtIn.id(), group);
  }

  private static List<Permission> permissions(AllowList list, String certname) {
    return LISTS.caller(list, new Client(certname, true, null, "")).stream()
        .flatMap(caller -> Permission.listed().stream().filter(caller::hasSome))
        .filter(permission -> permission != Permission.SELF_MANAGE)
        .toList();
  }

  @Test
  void aListedCertificateActsForItsUserOnThoseRoutesAlone() {
    Sender certificate = SITE.api.certificate("portal");
    SITE.classifier(certificate, "GET /groups", "").is(401);

    assertThat(SITE.audited(() -> list(SITE.admin, BuiltIn.CONSOLE, "portal").is(200)))
        .containsExactly("admin allow-list.add portal");
    assertThat(SITE.audited(() -> list(SITE.admin, BuiltIn.CONSOLE, "portal").is(200))).isEmpty();

    SITE.classifier(certificate, "POST /groups/" + TestSite.ROOT, "{'description': 'x'}").is(200);
    assertThat(
            SITE.api.column("SELECT actor || ', ' || via FROM audit WHERE action = 'group.change'"))
        .containsExactly("admin, allow-listed certificate portal");
    SITE.classifier(certificate.with("origin", "https://page.test"), "GET /groups", "").is(401);
    SITE.send(certificate, "/rbac-api", "GET /users/current", "").is(401);
    certificate.send("GET /groups").refused(401, "no user's");
    list(certificate, BuiltIn.CA, "portal").refused(403, "permission-denied");
    assertThat(permissions(AllowList.CA, "portal")).isEmpty();
    assertThat(LISTS.caller(AllowList.CLASSIFIER, new Client("portal", false, null, ""))).isEmpty();
    AllowLists off =
        new AllowLists(Settings.parse("puppet-enterprise.enabled: false"), LISTS.database());
    assertThat(off.caller(AllowList.CLASSIFIER, new Client("portal", true, null, ""))).isEmpty();

    SITE.admin.send("DELETE /allow-lists/classifier/portal").ok();
    SITE.classifier(certificate, "GET /groups", "").is(401);
  }

  @Test
  void nobodyLendsMoreThanTheyHave() {
    Sender editor = SITE.api.user("editor", "groups:write", "nodes:read if name = web");
    Sender signer = SITE.api.user("signer", "groups:read", "certificates:write");
    list(editor, BuiltIn.CA, "mine").refused(403, "permission-denied");
    list(signer, BuiltIn.CA, "mine").refused(403, "permission-denied");

    list(editor, BuiltIn.PUPPETDB, "mine").is(200);
    assertThat(permissions(AllowList.PUPPETDB, "mine")).containsExactly(NODES_READ);
    assertThat(
            LISTS
                .caller(AllowList.PUPPETDB, new Client("mine", true, null, ""))
                .orElseThrow()
                .has(NODES_READ))
        .isFalse();
    list(SITE.admin, BuiltIn.PUPPETDB, "another").is(200);
    assertThat(permissions(AllowList.PUPPETDB, "mine")).containsExactly(NODES_READ);

    SITE.admin.send("POST /teams/editor/grants", "{'permission': 'nodes:write'}").ok();
    assertThat(SITE.audited(() -> list(editor, BuiltIn.PUPPETDB, "mine").is(200)))
        .containsExactly("editor allow-list.widen mine");
    assertThat(permissions(AllowList.PUPPETDB, "mine")).containsExactly(NODES_READ, NODES_WRITE);

    Sender admin = SITE.admin.with("if-match", "*");
    admin.send("PATCH /users/editor", "{'disabled': true}").ok();
    assertThat(permissions(AllowList.PUPPETDB, "mine")).isEmpty();
    admin.send("PATCH /users/editor", "{'disabled': false}").ok();
    admin.send("DELETE /teams/editor").ok();
    assertThat(permissions(AllowList.PUPPETDB, "mine")).isEmpty();
    admin.send("DELETE /users/editor").ok();
    assertThat(admin.send("GET /allow-lists").items("certname"))
        .contains("another")
        .doesNotContain("mine");
  }

  @Test
  void aScopedTokenLendsOnlyItsScope() {
    JsonNode token =
        SITE.admin
            .send("POST /tokens", "{'permissions': ['groups:write', 'certificates:read']}")
            .ok();
    list(SITE.api.token(token.path("secret").asText()), BuiltIn.CA, "reader").is(200);
    assertThat(permissions(AllowList.CA, "reader")).containsExactly(CERTIFICATES_READ);
  }

  @Test
  void nothingButTheListChangesAndNoNodeGetsAnything() {
    String path = "/groups/" + BuiltIn.CONSOLE.id();
    for (String delta :
        List.of(
            "{'name': 'x'}",
            "{'rule': ['~', 'name', '.']}",
            "{'classes': {'ntp': {}}}",
            "{'environment': 'x'}")) {
      SITE.classifier("POST " + path, delta).refused(422, "built-in-group");
    }
    SITE.classifier("DELETE " + path, "").refused(422, "built-in-group");
    SITE.classifier("POST " + path + "/pin?nodes=n", "").refused(422, "built-in-group");
    list(SITE.admin, BuiltIn.CONSOLE, "*.example.test").refused(400, "schema-violation");
    JsonNode stale = SITE.get(path);
    SITE.admin.send("PUT /allow-lists/classifier/late").ok();
    SITE.classifier("POST " + path, stale).refused(409, "serial-number-conflict");

    SITE.classifier("POST /import-hierarchy", List.of(SITE.get("/groups/" + TestSite.ROOT), stale))
        .is(204);
    assertThat(permissions(AllowList.CLASSIFIER, "late"))
        .containsExactly(GROUPS_READ, GROUPS_WRITE);
    assertThat(SITE.classifier("POST /classified/nodes/late", "").is(200).get("classes")).isEmpty();
  }
}
