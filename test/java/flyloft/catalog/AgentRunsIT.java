package flyloft.catalog;

import flyloft.sandbox.Sandbox;
import flyloft.sandbox.Sandboxes;

class AgentRunsIT extends AgentRuns {
  @Override
  Sandbox sandbox() {
    return Sandboxes.flyloft();
  }
}
