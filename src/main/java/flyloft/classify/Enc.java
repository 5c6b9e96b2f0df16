package flyloft.classify;

import java.io.IOException;

/** A site's own external node classifier. */
interface Enc {
  /** Its YAML for this node, within the limits. The failure's message is fit for the log. */
  byte[] ask(String certname) throws IOException;
}
