package dev.assay.spark.rows;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;

/**
 * One cell once it has been read.
 *
 * @param value canonical text, or an array or object of such values; a null node where there is none
 * @param mistyped the paths of the parts that are not of their type, the column's own among them
 * @param inDoubt whether it has no value only for want of a convention
 */
record Cell(JsonNode value, List<String> mistyped, boolean inDoubt) {}
