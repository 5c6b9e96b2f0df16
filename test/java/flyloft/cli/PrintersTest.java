package flyloft.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.http.Json;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class PrintersTest {
  private static final JsonNode ROWS =
      json(
          """
          [{"name": "é", "value": -1.5},
           {"name": "=1+1", "value": {"a": [null]}},
           {"name": " @a;=b", "value": null},
           {"name": "\\u001b[2J\\u009b\\u202e", "value": "a,\\"b\\"\\nc\\rd"}]
          """);

  private static JsonNode json(String text) {
    return Json.read(text.getBytes(UTF_8));
  }

  private static String printed(Function<PrintWriter, RowPrinter> format, JsonNode rows) {
    StringWriter text = new StringWriter();
    RowPrinter printer = format.apply(new PrintWriter(text));
    rows.forEach(printer::print);
    printer.finish();
    return text.toString();
  }

  @Test
  void aTableHasALineForEachRowAndNoControlCharacters() {
    assertThat(printed(TablePrinter::new, ROWS))
        .isEqualTo(
            """
            name                   value
            é                      -1.5
            =1+1                   {"a":[null]}
             @a;=b
            \\u001b[2J\\u009b\\u202e  a,"b"\\nc\\rd
            """);
  }

  @Test
  void csvKeepsNumbersAndHoldsNoFormula() {
    assertThat(printed(CsvPrinter::new, ROWS))
        .isEqualTo(
            """
            "name","value"
            "é",-1.5
            "'=1+1","{""a"":[null]}"
            "' @a;=b",""
            "\\u001b[2J\\u009b%c","a,""b""
            c\\rd"
            """
                .formatted(0x202e));
  }

  @Test
  void jsonLosesNothing() {
    String text = printed(JsonPrinter::new, ROWS);

    assertThat(json(text)).isEqualTo(ROWS);
    assertThat(text.replace("\n", "")).doesNotContainPattern("[\\p{Cc}\\p{Cf}]");
  }

  @Test
  void noRowsAndBareValues() {
    assertThat(printed(TablePrinter::new, json("[]"))).isEqualTo("No rows\n");
    assertThat(printed(JsonPrinter::new, json("[]"))).isEqualTo("[]\n");
    assertThat(printed(CsvPrinter::new, json("[]"))).isEmpty();
    assertThat(printed(TablePrinter::new, json("[\"os\"]"))).isEqualTo("value\nos\n");
  }

  @Test
  void aLongTableIsPrintedAsItComes() {
    StringWriter text = new StringWriter();
    RowPrinter table = new TablePrinter(new PrintWriter(text));

    for (int row = 0; row < 1500; row++) {
      table.print(json("{\"n\": " + row + "}"));
    }

    assertThat(text.toString().lines()).hasSize(1501).endsWith("1499");
  }
}
