package flyloft.console.fleet;

import static flyloft.access.Permission.CACHE_READ;
import static flyloft.access.Permission.CACHE_WRITE;
import static j2html.TagCreator.details;
import static j2html.TagCreator.each;
import static j2html.TagCreator.summary;
import static j2html.TagCreator.text;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.console.ui.Form;
import flyloft.console.ui.Properties;
import flyloft.console.ui.Times;
import flyloft.console.ui.Ui;
import flyloft.console.web.Page;
import flyloft.console.web.Reply;
import flyloft.console.web.Url;
import flyloft.console.web.View;
import flyloft.console.web.Visit;
import j2html.tags.DomContent;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Why a node's catalog came from the cache, or did not. */
public final class NodeCachePage {
  private static final List<Map.Entry<String, String>> INPUTS =
      List.of(
          Map.entry("facts", "Facts and variables"),
          Map.entry("files", "Files"),
          Map.entry("yaml_keys", "Keys in YAML files"),
          Map.entry("hiera_keys", "Keys of Flyloft's Hiera"),
          Map.entry("classification", "Classification"),
          Map.entry("exports", "Exported resources"),
          Map.entry("queries", "Queries"),
          Map.entry("settings", "Settings"));

  private NodeCachePage() {}

  public static List<Page> all() {
    return List.of(
        Page.get("/nodes/{name}/cache", CACHE_READ, NodeCachePage::show),
        Page.post("/nodes/{name}/cache/drop", CACHE_WRITE, NodeCachePage::drop));
  }

  private static View show(Visit visit) {
    NodeFrame frame = NodeFrame.of(visit);
    return frame.view(
        visit
            .api()
            .find(Url.of("/cache/nodes/{}", frame.name()))
            .map(why -> Ui.columns(lastCompile(frame, why), inputs(why)))
            .orElseGet(
                () ->
                    Ui.empty(
                        "The cache has seen no compile for this node",
                        "After its next Puppet run, this page says why it was compiled and what its catalog depends on.")));
  }

  private static DomContent lastCompile(NodeFrame frame, JsonNode why) {
    boolean cached = why.hasNonNull("cached_until");
    DomContent next =
        cached
            ? each(
                Ui.badge("hit"),
                text(" unless an input changes. The catalog expires "),
                Times.ago(why.path("cached_until")))
            : each(Ui.badge("miss"), text(" as no catalog is cached"));
    return Ui.card(
        "Last compile",
        new Properties()
            .add("When", Times.ago(why.path("compiled_at")))
            .add("Took", Times.length(Duration.ofMillis(why.path("compile_millis").asLong())))
            .add("Why it missed", why.path("miss_reason"))
            .add("What had changed", why.path("changed"))
            .add("Why it was not kept", why.path("uncacheable"))
            .add("Changes on every run", why.path("never_hits"))
            .add("Next run", why.path("never_hits").isEmpty() ? next : Ui.badge("miss"))
            .done(),
        Ui.when(
            cached && frame.visit().may(CACHE_WRITE),
            () -> Form.action(frame.visit(), frame.url("/cache/drop"), "Compile at the next run")));
  }

  private static DomContent inputs(JsonNode why) {
    return Ui.card(
        "What the catalog depends on",
        each(
            INPUTS.stream()
                .filter(kind -> !why.path(kind.getKey()).isEmpty())
                .map(
                    kind -> {
                      JsonNode names = why.path(kind.getKey());
                      return details(
                          summary(text(kind.getValue() + " "), Ui.muted(Ui.count(names.size()))),
                          Ui.block(
                              names
                                  .valueStream()
                                  .map(JsonNode::asText)
                                  .collect(Collectors.joining("\n"))));
                    })));
  }

  private static Reply drop(Visit visit) {
    visit.api().post(Url.of("/cache/drop"), Map.of("node", visit.name("name")));
    return new Reply.Redirect(
        Url.of("/nodes/{}/cache", visit.name("name")), "Dropped the node's cached catalogs");
  }
}
