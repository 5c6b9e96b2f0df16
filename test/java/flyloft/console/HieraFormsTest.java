package flyloft.console;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class HieraFormsTest extends FormsFixture {
  private static final String CHECK = "/hiera/value/check";

  private static long set(String key, String value) {
    return API.send(
            "PUT /hiera/value",
            "{'level': 'common', 'key': '%s', 'value': %s}".formatted(key, value))
        .ok()
        .path("version")
        .asLong();
  }

  private static String place(String key) {
    return "/hiera/value?level=common&key=" + key;
  }

  @Test
  void aValueIsCheckedAgainstItsModelBeforeItIsSaved() {
    set("port", "80");
    Filled model = form("/hiera/keys/port/model").type("kind", "type", "type", "String");
    assertThat(model.to("/hiera/keys/port/model/check").ok())
        .contains("common")
        .doesNotContain("fits");
    model.type("type", "Integer[1, 65535]").submit().next();
    Filled form = form(place("port"));

    assertThat(form.to(CHECK).ok())
        .contains("This is the value that is saved", "Integer[1, 65535]");
    assertThat(form.type("value", "eighty").to(CHECK).ok()).contains("must be a number");
    assertThat(form.type("value", "70000").to(CHECK).ok()).doesNotContain("It is valid");
    assertThat(form.submit().html()).contains("role=\"alert\"", "70000");
    assertThat(form.type("value", "443").to(CHECK).ok()).contains("It is valid", "-80", "+443");
    assertThat(read(place("port"), "/value")).isEqualTo("80");

    assertThat(form.type("message", "TLS").submit().next()).isEqualTo("/hiera/keys/port");
    assertThat(read("/hiera/history?key=port", "/items/0"))
        .contains("'value':443", "'message':'TLS'", "'author':'admin'");
    assertThat(form.type("value", "8443").submit().status()).isEqualTo(412);
  }

  @Test
  void aSensitiveValueIsNeverSentBackNorBlanked() {
    Filled form =
        form("/hiera/value")
            .type("key", "pass", "level", "nowhere", "value", "s3cret-value", "sensitive", "true");
    assertThat(form.submit().html()).contains("nowhere").doesNotContain("s3cret");
    assertThat(form.type("level", "common").to(CHECK).ok())
        .contains("It is valid")
        .doesNotContain("s3cret");
    form.submit().next();

    assertThat(read(place("pass"), "/sensitive")).isEqualTo("true");
    assertThat(form(place("pass")).submit().text()).contains("Give a 'value'");
    assertThat(form(place("pass")).type("value", "s3cret-again").to(CHECK).ok())
        .doesNotContain("s3cret");
  }

  @Test
  void aChangeShowsWhatItReplacedAndGoesBackOnlyAsItWasShown() {
    long first = set("motd", "'one'");
    long second = set("motd", "'two'");
    set("beside", "1");
    assertThat(ADMIN.get("/hiera/history/" + second).ok()).contains("-one", "+two");

    String rollback = "/hiera/history/" + first + "/rollback?key=motd";
    Filled stale = form(rollback);
    set("motd", "'three'");
    assertThat(stale.submit().text()).contains("has changed since");
    assertThat(ADMIN.get("/hiera/history/" + second + "/revert").html()).contains("role=\"alert\"");
    form(rollback).submit().next();

    assertThat(read(place("motd"), "/value")).isEqualTo("'one'");
    assertThat(read(place("beside"), "/value")).isEqualTo("1");
    form("/hiera/history/" + set("motd", "'four'") + "/revert").submit().next();
    assertThat(read(place("motd"), "/value")).isEqualTo("'one'");
  }

  @Test
  void levelsAndKeysAreAddedAndRemovedWithWhatTheyHold() {
    form("/hiera/level")
        .type("template", "dc/%{facts.datacenter}", "priority", "50")
        .submit()
        .next();
    form("/hiera/declaration")
        .type("key", "racks", "merge", "{\"strategy\": \"deep\"}")
        .submit()
        .next();
    assertThat(form("/hiera/declaration").type("key", "racks").submit().status()).isEqualTo(409);
    form("/hiera/declaration?key=racks").type("description", "Where").submit().next();
    form("/hiera/value?key=racks").type("level", "dc/fra", "value", "a: [1]").submit().next();
    set("racks", "{'b': 2}");
    assertThat(read("/hiera/keys/racks", "")).contains("'merge':{'strategy':'deep'}", "Where");
    assertThat(ADMIN.get("/hiera/keys/racks").ok())
        .containsSubsequence("highest level first", "dc/fra", "common", "History");

    String removal = "/hiera/level/remove?template=dc/%25%7Bfacts.datacenter%7D";
    assertThat(ADMIN.get(removal).ok()).contains("racks", "dc/fra");
    form(removal).submit().next();
    form("/hiera/value/remove?level=common&key=racks").submit().next();
    assertThat(read("/hiera/keys/racks", "/values")).isEqualTo("0");
    form("/hiera/keys/racks/remove").submit().next();
    assertThat(API.send("GET /hiera/keys/racks").status()).isEqualTo(404);
  }

  @Test
  void aGrantForSomeKeysHoldsInTheForms() {
    set("mine::a", "1");
    set("theirs::a", "1");
    Visitor owner = CONSOLE.user("owner");
    Stream.of("read", "write")
        .forEach(
            verb ->
                API.send(
                        "POST /teams/owner/grants",
                        "{'permission': 'hiera:%s', 'object': 'mine::*'}".formatted(verb))
                    .ok());

    assertThat(owner.crawl(5))
        .allSatisfy(
            (address, seen) -> assertThat(seen.ok()).as(address).doesNotContain("theirs::a"));
    new Filled(owner, place("mine::a")).type("value", "2").submit().next();
    assertThat(new Filled(owner, place("theirs::a")).type("value", "2").submit().status())
        .isEqualTo(403);
  }
}
