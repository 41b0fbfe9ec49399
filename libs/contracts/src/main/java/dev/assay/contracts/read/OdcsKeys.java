package dev.assay.contracts.read;

import dev.assay.contracts.model.QualityRule;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** The keys of ODCS 3.0 to 3.2, and the few beside them that contracts commonly carry. */
final class OdcsKeys {
    private static final String ANNOTATIONS = " id description tags authoritativeDefinitions customProperties ";
    private static final String ELEMENT = ANNOTATIONS
            + "name businessName physicalName physicalType logicalType deprecated synonyms properties relationships quality ";

    static final Vocabulary CONTRACT = Vocabulary.of(ANNOTATIONS + """
            apiVersion kind version name tenant status servers dataProduct domain schema support price team roles
            slaDefaultElement slaProperties contractCreatedTs context sla info terms""")
            .withSettingsUnder("customProperties")
            .butNot(List.of("quality", "properties"), "in an entry of schema")
            .insteadOf(List.of("servicelevels"), "slaProperties");

    static final Vocabulary DATASET = Vocabulary.of(ELEMENT + "dataGranularityDescription context")
            .withSettingsUnder("customProperties")
            .insteadOf(List.of("fields", "columns"), "properties")
            .insteadOf(List.of("config"), "customProperties")
            .butNot(List.of("primaryKey", "required", "unique"), "on a property");

    static final Vocabulary OPTIONS = Vocabulary.of("""
            minLength maxLength pattern format minimum maximum exclusiveMinimum exclusiveMaximum multipleOf timezone
            defaultTimezone minItems maxItems uniqueItems minProperties maxProperties required enum precision scale""").insteadOf(List.of("min", "max"), "minimum or maximum");

    static final Vocabulary VECTOR_OPTIONS =
            Vocabulary.of("dimensions elementType distanceMetric normalized embeddingModel embeddingModelVersion");

    static final Vocabulary COLUMN = Vocabulary.of(ELEMENT + """
            primaryKey primaryKeyPosition logicalTypeOptions required unique partitioned partitionKeyPosition
            classification encryptedName transformSourceObjects transformLogic transformDescription examples
            criticalDataElement items map enum semanticType""")
            .withSettingsUnder("customProperties")
            .butNot(OPTIONS.keys(), "under logicalTypeOptions")
            .insteadOf(List.of("type"), "logicalType")
            .insteadOf(List.of("fields"), "properties")
            .insteadOf(List.of("config"), "customProperties")
            .insteadOf(List.of("primary"), "primaryKey")
            .insteadOf(List.of("references"), "relationships, with `to`")
            .insteadOf(List.of("nullable", "notNull", "optional"), "required, which is true for a column without NULLs")
            .insteadOf(List.of("validValues", "allowedValues"), "enum");

    static final Vocabulary RULE = Vocabulary.of(ANNOTATIONS + """
            name type metric rule arguments validValues query dialect engine implementation unit severity dimension
            method businessImpact schedule scheduler mustBeGreaterThanOrEqualTo mustBeLessThanOrEqualTo""")
            .and(Arrays.stream(QualityRule.Operator.values())
                    .map(QualityRule.Operator::key)
                    .collect(Collectors.joining(" ")))
            .butNot(List.of("pattern", "missingValues", "properties"), "under arguments");

    static final Vocabulary ARGUMENTS = Vocabulary.of("validValues pattern missingValues properties");
    static final Vocabulary ENUM_VALUE = Vocabulary.of(ANNOTATIONS + "value label");
    static final Vocabulary MAP = Vocabulary.of("key value");
    static final Vocabulary RELATIONSHIP = Vocabulary.of(ANNOTATIONS + "type from to");
    static final Vocabulary CUSTOM_PROPERTY = Vocabulary.of("id property value description vendor");
    static final Vocabulary DESCRIPTION =
            Vocabulary.of("purpose usage limitations authoritativeDefinitions customProperties");
    static final Vocabulary TEAM = Vocabulary.of(ANNOTATIONS + "name members");
    static final Vocabulary MEMBER =
            Vocabulary.of(ANNOTATIONS + "username name role dateIn dateOut replacedByUsername");
    static final Vocabulary SUPPORT = Vocabulary.of(ANNOTATIONS + "channel url tool scope invitationUrl");
    static final Vocabulary INFO = Vocabulary.of("title version status description owner contact domain links tags");
    static final Vocabulary CONTACT = Vocabulary.of("name url email slack");
    static final Vocabulary TERMS = Vocabulary.of("usage limitations policies billing noticePeriod description");
    static final Vocabulary SLA_PROPERTY =
            Vocabulary.of(ANNOTATIONS + "property value valueExt unit element driver scheduler schedule");
    static final Vocabulary SLA = Vocabulary.of("freshnessMinutes retention availability");

    private OdcsKeys() {}
}
