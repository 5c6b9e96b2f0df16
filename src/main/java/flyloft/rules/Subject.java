package flyloft.rules;

import com.fasterxml.jackson.databind.JsonNode;

/** The node that a rule is tried on. */
public record Subject(String name, JsonNode facts, JsonNode trusted) {}
