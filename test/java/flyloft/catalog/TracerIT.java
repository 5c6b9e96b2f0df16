package flyloft.catalog;

import flyloft.sandbox.Sandbox;
import flyloft.sandbox.Sandboxes;
import org.junit.jupiter.api.Test;

class TracerIT extends TracerProbes {
  // These need PSON, which Puppet 8 no longer has.
  @Test
  void stdlibsJsonFunctionsDependOnTheirFiles() {
    Scratch scratch =
        new Scratch(
            sandbox(),
            Scratch.show(
                "[loadjson(\"${get_module_path('m')}/a.json\", 0),"
                    + " load_module_metadata('stdlib')['name']]"));
    scratch.write("modules/m/manifests/init.pp", "class m {}");
    scratch.assertMissThenHit("new", "[0, 'puppetlabs-stdlib']");

    scratch.write("modules/m/unread.json", "[2]");
    scratch.assertHit("[0, 'puppetlabs-stdlib']");
    scratch.write("modules/m/a.json", "[1]");
    scratch.assertMissThenHit("code", "[[1], 'puppetlabs-stdlib']");
  }

  @Override
  Sandbox sandbox() {
    return Sandboxes.flyloft();
  }

  @Override
  int puppet() {
    return 7;
  }
}
