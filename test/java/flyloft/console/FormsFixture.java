package flyloft.console;

import flyloft.ca.SampleCa;
import flyloft.endpoints.TestApi.Sender;
import flyloft.manifests.TestCode;

/** One console for the tests that submit forms. Each test uses names of its own. */
abstract class FormsFixture {
  static final TestConsole CONSOLE = new TestConsole();
  static final Visitor ADMIN = CONSOLE.user("admin", "*");
  static final Sender API = CONSOLE.api.token(ADMIN.session());
  static final SampleCa CA = new SampleCa(CONSOLE.api.services);

  static {
    new TestCode(CONSOLE.api.services.settings())
        .write("production/modules/ntp/manifests/init.pp", SampleHistory.NTP);
    SampleFleet.commands(0).stream()
        .filter(command -> command.name().equals("replace_facts"))
        .forEach(CONSOLE::apply);
  }

  static Filled form(String address) {
    return new Filled(ADMIN, address);
  }

  /** A part of what the API shows, with apostrophes for double quotes. */
  static String read(String path, String pointer) {
    return API.send("GET " + path).ok().at(pointer).toString().replace('"', '\'');
  }
}
