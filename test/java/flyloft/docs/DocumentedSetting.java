package flyloft.docs;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * One name in a table of settings. Such a table's first heading is {@code Setting}, or {@code Under
 * `block`} with the rest of each name below it. A row may have several names, with one default for
 * all or one each, and a later name without a dot is beside the first.
 *
 * @param standard the default as written, or empty in a table without that column
 */
record DocumentedSetting(Path page, String name, Optional<String> standard) {
  private static final String COMMA_OUTSIDE_CODE = ", (?=[^`]*(?:`[^`]*`[^`]*)*$)";

  static List<DocumentedSetting> all() throws IOException {
    List<DocumentedSetting> all = new ArrayList<>();
    for (Page page : Page.under(Path.of("docs"))) {
      for (Page.Table table : page.tables()) {
        if (table.header().get(0).matches("Setting|Under `[a-z].*`")) {
          table.rows().forEach(row -> all.addAll(inRow(page.file(), table.header(), row)));
        }
      }
    }
    return all;
  }

  private static List<DocumentedSetting> inRow(Path page, List<String> header, List<String> row) {
    String block = String.join("", Page.code(header.get(0))).replaceFirst("^flyloft\\.", "");
    List<String> names = Page.code(row.get(0));
    List<String> defaults = List.of(row.get(1).split(COMMA_OUTSIDE_CODE));
    List<DocumentedSetting> settings = new ArrayList<>();
    for (int i = 0; i < names.size(); i++) {
      String name = names.get(i);
      String beside = name.contains(".") ? "" : names.get(0).replaceFirst("[^.]*$", "");
      String standard = defaults.size() == names.size() ? defaults.get(i) : row.get(1);
      settings.add(
          new DocumentedSetting(
              page,
              (block.isEmpty() ? "" : block + ".") + beside + name,
              header.get(1).equals("Default") ? Optional.of(standard) : Optional.empty()));
    }
    return settings;
  }
}
