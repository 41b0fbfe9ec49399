package dev.assay.sql.tree;

import com.fasterxml.jackson.databind.JsonNode;

/** JSON that is kept as it came, since it is data: the reader has made sure that no expression is in it. */
record Verbatim(JsonNode json) {}
