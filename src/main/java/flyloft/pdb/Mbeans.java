package flyloft.pdb;

import com.fasterxml.jackson.databind.JsonNode;
import flyloft.http.Json;
import flyloft.query.NodeScope;
import flyloft.query.Queries;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import javax.management.StandardMBean;

/** The mbeans of PuppetDB's that dashboards read. They are registered until closed. */
public final class Mbeans implements AutoCloseable {
  private static final String POPULATION = "puppetlabs.puppetdb.population:name=";
  private static final String COMMANDS = "puppetlabs.puppetdb.mq:name=global.";

  /** An mbean whose attribute is {@code Value}. JMX needs this to be public. */
  public interface Gauge {
    Number getValue();
  }

  /** An mbean whose attribute is {@code Count}. */
  public interface Counter {
    Number getCount();
  }

  /** One mbean's only attribute. */
  record Attribute(String name, Supplier<Number> value) {}

  private final Map<String, Attribute> attributes = new TreeMap<>();
  private final List<ObjectName> registered = new ArrayList<>();
  private final MBeanServer server;

  public Mbeans(MBeanServer server, Queries queries, CommandRoute commands, LongSupplier spooled) {
    this.server = server;
    gauge(POPULATION + "num-nodes", queries::activeNodes);
    gauge(POPULATION + "num-active-nodes", queries::activeNodes);
    gauge(POPULATION + "num-inactive-nodes", () -> inactiveNodes(queries));
    gauge(POPULATION + "num-resources", queries::activeResources);
    gauge(
        POPULATION + "avg-resources-per-node",
        () -> (double) queries.activeResources() / Math.max(1, queries.activeNodes()));
    counter(COMMANDS + "depth", spooled::getAsLong);
    counter(COMMANDS + "processed", commands::accepted);
    counter(COMMANDS + "discarded", commands::refused);
  }

  private static long inactiveNodes(Queries queries) {
    JsonNode query = Json.MAPPER.valueToTree("nodes[count()] { node_state = 'inactive' }");
    return Json.read(queries.answer(query, NodeScope.ALL)).requiredAt("/0/count").asLong();
  }

  private void gauge(String name, Gauge gauge) {
    attributes.put(name, new Attribute("Value", gauge::getValue));
    register(name, gauge, Gauge.class);
  }

  private void counter(String name, Counter counter) {
    attributes.put(name, new Attribute("Count", counter::getCount));
    register(name, counter, Counter.class);
  }

  private <T> void register(String name, T bean, Class<T> type) {
    try {
      ObjectName objectName = new ObjectName(name);
      server.registerMBean(new StandardMBean(bean, type), objectName);
      registered.add(objectName);
    } catch (JMException e) {
      close();
      throw new IllegalStateException("Cannot register the mbean " + name, e);
    }
  }

  /** By the mbean's name. */
  Map<String, Attribute> attributes() {
    return Collections.unmodifiableMap(attributes);
  }

  @Override
  public void close() {
    try {
      while (!registered.isEmpty()) {
        server.unregisterMBean(registered.remove(0));
      }
    } catch (JMException e) {
      throw new IllegalStateException("Cannot unregister an mbean", e);
    }
  }
}
