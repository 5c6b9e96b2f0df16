package flyloft.adapters;

import flyloft.adapters.cloudbolt.CloudBolt;
import flyloft.adapters.deploy.DeployApi;
import flyloft.adapters.deploy.Webhook;
import flyloft.adapters.pe.PuppetEnterprise;
import flyloft.adapters.stagehand.Stagehand;
import flyloft.api.Adapter;
import flyloft.endpoints.Services;
import java.util.ArrayList;
import java.util.List;

/** The adapters that the settings switch on. */
public final class Adapters {
  private Adapters() {}

  public static List<Adapter> all(Services services) {
    List<Adapter> all = new ArrayList<>();
    if (services.deploys().settings().enabled()) {
      all.add(new DeployApi(services).adapter());
      Webhook.adapter(services).ifPresent(all::add);
    }
    all.addAll(new PuppetEnterprise(services).adapters());
    all.addAll(new Stagehand(services).adapters());
    CloudBolt.adapter(services).ifPresent(all::add);
    return all;
  }
}
