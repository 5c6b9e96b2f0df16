package flyloft.inventory;

import com.fasterxml.jackson.databind.JsonNode;

/** An exported resource with its real values, in the form in which it was stored. */
public record Export(String certname, JsonNode resource) {}
