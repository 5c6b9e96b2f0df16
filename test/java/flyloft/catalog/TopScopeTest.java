package flyloft.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import flyloft.http.Json;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TopScopeTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          var facts a b  | {'a':{'b':1,'c':1}}   | {'z':1,'a':{'c':2,'b':1}} | true
          var a b        | {'a':{'b':1}}         | {'a':{'b':1.0}}           | false
          var a b        | {'a':{'b':1}}         | {'a':{'b':'1'}}           | false
          var a b        | {'a':{'b':null}}      | {'a':{}}                  | false
          var a b        | {'a':{}}              | {}                        | false
          var a b        | {'a':[1]}             | {'a':[2]}                 | false
          var a          | {'a':['x','y']}       | {'a':['xy','']}           | false
          var a          | {'a':[[],[]]}         | {'a':[[[]]]}              | false
          var a          | {'a':{'x':1,'y':1}}   | {'a':{'y':1,'x':1}}       | false
          var a          | {'a':'\\ud800'}       | {'a':'\\ud801'}           | false
          var serverip   | {}                    | {'serverip':'spoofed'}    | false
          bound a        | {'a':1}               | {'a':2}                   | true
          bound a        | {'a':1}               | {}                        | false
          ivar a_b       | {'a-b':1}             | {'a-b':2}                 | false
          ivar a_b       | {'a-b':1,'a_b':2}     | {'a_b':2,'a-b':1}         | false
          ivar a_b       | {'a-c':1}             | {'a-c':2}                 | true
          hidden a_b     | {'a_b':1}             | {'a_b':2}                 | true
          hidden a_b     | {'a-b':1}             | {'a-b':2}                 | false
          has facts a    | {'a':{'b':1}}         | {'a':{'c':2}}             | true
          has facts a    | {'a':{}}              | {'a':false}               | false
          has facts a    | {'a':null}            | {}                        | false
          has a b        | {'a':{'b':'x'}}       | {'a':'x'}                 | false
          keys a         | {'a':{'b':1}}         | {'a':{'b':2}}             | true
          keys a         | {'a':{'b':1,'c':1}}   | {'a':{'c':1,'b':1}}       | false
          keys a         | {'a':{}}              | {'a':null}                | false
          in facts b     | {'b':1}               | {'b':2,'c':1}             | true
          in facts b     | {}                    | {'B':1}                   | false
          in a b         | {'a':{}}              | {'a':['b']}               | false
          prefix facts b | {'b1':1,'c':1}        | {'b1':1,'c':2}            | true
          prefix facts b | {'b1':1}              | {'b1':2}                  | false
          prefix facts b | {}                    | {'b':null}                | false
          all            | {'a':1}               | {'a':2}                   | false
          bound unread   | {}                    | {'apache::port':1}        | false
          bound unread   | {}                    | {'trusted':1}             | false
          """)
  void twoSetsOfFactsAreAlikeOnlyIfNoCompileCouldTellThemApart(
      String key, String one, String other, boolean alike) {
    assertThat(digest(key, one).equals(digest(key, other))).isEqualTo(alike);
  }

  private static String digest(String key, String facts) {
    return new TopScope(object(facts), object("{'serverip':'192.0.2.1'}"))
        .digest(List.of(List.of(key.split(" "))));
  }

  private static ObjectNode object(String json) {
    return (ObjectNode) Json.read(json.replace('\'', '"').getBytes(UTF_8));
  }
}
