package flyloft.console;

import static org.assertj.core.api.Assertions.assertThat;

import flyloft.console.Visitor.Seen;
import org.junit.jupiter.api.Test;

class GroupFormsTest extends FormsFixture {
  private static String group(String fields) {
    return "/groups/" + API.send("POST /groups", "{" + fields + "}").ok().path("id").asText();
  }

  @Test
  void aNewGroupIsPreviewedWithinItsParentAndAddedFromRows() {
    String parent = group("'name': 'shop', 'rule': 'team = shop'").substring("/groups/".length());
    Filled form =
        form("/groups/new?parent=" + parent)
            .type("name", "first", "rule-field", "name", "rule-operator", "~", "rule-value", "01")
            .add("rule-field", "os.name", "rule-operator", "!=", "rule-value", "Red Hat");

    assertThat(form.to("/groups/new/preview").ok())
        .contains("Nodes that match 3", "web01", "lie about facts.os.name")
        .doesNotContain("db01");
    assertThat(form.to("/groups/new/impact").ok()).contains("queued", "21 nodes");
    assertThat(read(form.submit().next(), "/rule"))
        .isEqualTo("['and',['~','name','01'],['not',['=',['fact','os','name'],'Red Hat']]]");
  }

  @Test
  void aRulesPreviewCountsWhoJoinsAndLeavesAndKeepsPinsAndLimits() {
    String group = group("'name': 'moving', 'rule': 'role = db', 'pins': ['db01.sample.test']");
    String preview = group + "/rule/preview";

    assertThat(form(group + "/rule").type("rule-value", "cache").to(preview).ok())
        .contains("Would be in it 4 Would join 3 Would leave 3");
    assertThat(form(group + "/rule").type("rule-field", "", "rule-value", "").to(preview).ok())
        .contains("Would be in it 1 Would join 0 Would leave 3");
    assertThat(form(group + "/rule").type("rule-operator", "~", "rule-value", "(").to(preview).ok())
        .contains("the regex is not valid");
    Visitor limited =
        CONSOLE.user("grouper", "groups:read", "groups:write", "nodes:read if role = db");
    assertThat(new Filled(limited, group + "/rule").type("rule-value", "cache").to(preview).ok())
        .contains("Would be in it 1 Would join 0 Would leave 3")
        .doesNotContain("cache0");
    assertThat(read(group, "/rule")).contains("'db'");
  }

  @Test
  void aHalfFilledConditionIsRefusedAndANestedRuleSurvivesItsForm() {
    String nested = "['or',['and',['=','name','a'],['=','name','b']],['=',['fact','a.b'],'c']]";
    String group = group("'name': 'nested', 'rule': " + nested);
    form(group + "/rule").submit().next();
    Seen refused = form("/groups/new").type("name", "half", "rule-value", "web").submit();

    assertThat(read(group, "/rule")).isEqualTo(nested);
    assertThat(refused.status()).isEqualTo(400);
    assertThat(refused.html())
        .contains("Give each condition its fact", "value=\"half\"", "value=\"web\"");
  }

  @Test
  void aClassIsEditedByTheTypesOfItsParametersAndKeepsItsSecret() {
    String group = group("'name': 'timed'");
    String editor = group + "/class?class=ntp";
    form(editor)
        .type(
            "p-servers",
            "a\n\n b \n",
            "p-iburst_enable",
            "true",
            "p-maxpoll",
            "9",
            "p-banner",
            "10",
            "p-options",
            "tos: {orphan: 5}",
            "p-key",
            "s3cret-k3y")
        .submit()
        .next();
    assertThat(read(group, "/classes/ntp"))
        .isEqualTo(
            "{'servers':['a','b'],'iburst_enable':true,'maxpoll':9,'banner':'10','options':{'tos':{'orphan':5}},'key':'[redacted]'}");

    Seen refused = form(editor).type("p-maxpoll", "99", "p-key", "another-s3cret").submit();
    assertThat(refused.text()).contains("maxpoll");
    assertThat(refused.html()).contains("value=\"99\"").doesNotContain("s3cret");

    form(editor).type("p-servers", "", "p-options", "", "p-ensure", "stopped").submit().next();
    assertThat(read(group, "/classes/ntp"))
        .isEqualTo(
            "{'iburst_enable':true,'maxpoll':9,'banner':'10','key':'[redacted]','ensure':'stopped'}");
    assertThat(
            CONSOLE.api.services.classifier().tree().named("timed").content().classes().toString())
        .contains("s3cret-k3y");

    form(editor).type("unset-key", "true").submit().next();
    assertThat(read(group, "/classes/ntp")).doesNotContain("key");
    form(group + "/class/remove?class=ntp").submit().next();
    assertThat(read(group, "/classes")).isEqualTo("{}");
  }

  @Test
  void dataForAClassThatTheCodeLacksIsSavedOnlyUnchecked() {
    String group = group("'name': 'early'");
    Filled form =
        form(group + "/class?in=config_data&class=later")
            .type("row-name", "port", "row-notation", "NUMBER", "row-value", "80");

    assertThat(form.submit().status()).isIn(400, 422);
    form.type("unchecked", "true").submit().next();
    assertThat(read(group, "/config_data")).isEqualTo("{'later':{'port':80}}");
    assertThat(ADMIN.get("/groups/faults").ok()).contains("early:", "later");
  }

  @Test
  void variablesKeepTheirTypesAndAnothersChangeIsNotOverwritten() {
    String group =
        group(
            "'name': 'varied', 'variables': {'gone': 1, 'text': '8', 'empty': '', 'deep': {'a': [1.0]}}");
    Filled stale = form(group + "/variables");
    form(group + "/variables").type("row-name", "fresh").submit().next();

    assertThat(read(group, "/variables"))
        .isEqualTo("{'text':'8','empty':'','deep':{'a':[1.0]},'fresh':1}");
    assertThat(stale.submit().status()).isEqualTo(412);
  }

  @Test
  void aGroupIsPinnedRenamedAndRemoved() {
    String group =
        group("'name': 'brief', 'environment': 'production', 'environment_trumps': true");
    form(group + "/pin")
        .type("nodes", "db01.sample.test, db02.sample.test\ndb03.sample.test")
        .submit()
        .next();
    form(group + "/unpin?nodes=db02.sample.test").submit().next();
    form(group + "/edit")
        .type("name", "briefer", "environment", "")
        .without("environment_trumps")
        .submit()
        .next();

    assertThat(read(group, ""))
        .contains(
            "'name':'briefer'",
            "'environment':null",
            "'pins':['db01.sample.test','db03.sample.test']");
    assertThat(ADMIN.get(group + "/remove").ok())
        .contains("2 nodes will no longer be in it", "2 pins");
    assertThat(form(group + "/remove").submit().next()).isEqualTo("/groups");
    assertThat(API.send("GET " + group).status()).isEqualTo(404);
  }
}
