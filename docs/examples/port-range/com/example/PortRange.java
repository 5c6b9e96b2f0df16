package com.example;

import flyloft.hiera.plugin.KeyModel;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A hash of two ports, {@code from} and {@code to}, in order. No schema can compare two fields. */
public final class PortRange implements KeyModel {
  @Override
  public String name() {
    return "port-range";
  }

  @Override
  public List<Fault> check(Object value, boolean partial) {
    if (!(value instanceof Map<?, ?> range)) {
      return List.of(new Fault(List.of(), "must be a hash with from and to"));
    }
    List<Fault> faults = new ArrayList<>();
    for (String end : List.of("from", "to")) {
      boolean isPort = range.get(end) instanceof Long port && port >= 1 && port <= 65535;
      if (!isPort && (range.containsKey(end) || !partial)) {
        faults.add(new Fault(List.of(end), "must be a port number"));
      }
    }
    if (range.get("from") instanceof Long from && range.get("to") instanceof Long to && to < from) {
      faults.add(new Fault(List.of("to"), "must not be below from"));
    }
    return faults;
  }
}
