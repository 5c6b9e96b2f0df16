package flyloft.console.web;

import j2html.tags.DomContent;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A whole page, but for the menu around it. */
public final class View implements Reply {
  private final String title;
  private final List<DomContent> content;
  private final Map<String, Url> trail = new LinkedHashMap<>();
  private final List<DomContent> about = new ArrayList<>();
  private final List<DomContent> actions = new ArrayList<>();
  private final List<String> assets = new ArrayList<>();
  private int status = 200;

  private View(String title, List<DomContent> content) {
    this.title = title;
    this.content = content;
  }

  public static View of(String title, DomContent... content) {
    return new View(title, List.of(content));
  }

  /** Adds a step to the way back, above the title. */
  public View under(String label, Url url) {
    trail.put(label, url);
    return this;
  }

  /** Adds to the line below the title. */
  public View about(DomContent... parts) {
    about.addAll(List.of(parts));
    return this;
  }

  /** Adds buttons beside the title. */
  public View offering(DomContent... buttons) {
    actions.addAll(List.of(buttons));
    return this;
  }

  /** Adds a script or a stylesheet of resources/flyloft/console, such as {@code query.js}. */
  public View using(String asset) {
    assets.add(asset);
    return this;
  }

  public View status(int code) {
    status = code;
    return this;
  }

  public int status() {
    return status;
  }

  public String title() {
    return title;
  }

  public List<DomContent> content() {
    return content;
  }

  public Map<String, Url> trail() {
    return trail;
  }

  public List<DomContent> subtitle() {
    return about;
  }

  public List<DomContent> actions() {
    return actions;
  }

  public List<String> assets() {
    return assets;
  }
}
