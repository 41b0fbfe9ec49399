package dev.assay.contracts.read;

import dev.assay.contracts.model.QualityRule;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** The keys of ODCS 3.0 to 3.2, and the few beside them that contracts commonly carry. */
final class OdcsKeys {
    private static final String ANNOTATIONS = " id description tags authoritativeDefinitions customProperties ";
    private static final String ELEMENT = ANNOTATIONS
            + "name businessName physicalName physicalType logicalType synonyms properties relationships quality ";

    static final Vocabulary CONTRACT = Vocabulary.of(ANNOTATIONS + """
            apiVersion kind version name tenant status servers dataProduct domain schema support price team roles
            slaDefaultElement slaProperties contractCreatedTs context sla info terms""")
            .withSettingsUnder("customProperties")
            .butNot(List.of("quality", "properties"), "in an entry of schema")
            .butNot(List.of("servicelevels"), "under slaProperties");

    static final Vocabulary DATASET = Vocabulary.of(ELEMENT + "dataGranularityDescription context")
            .withSettingsUnder("customProperties")
            .butNot(List.of("fields", "columns"), "under the name properties")
            .butNot(List.of("config"), "under the name customProperties")
            .butNot(List.of("primaryKey", "required", "unique"), "on a property");

    static final Vocabulary OPTIONS =
            Vocabulary.of("""
            minLength maxLength pattern format minimum maximum exclusiveMinimum exclusiveMaximum multipleOf timezone
            defaultTimezone minItems maxItems uniqueItems minProperties maxProperties required enum precision scale""").butNot(List.of("min", "max"), "under the name minimum or maximum");

    static final Vocabulary COLUMN = Vocabulary.of(ELEMENT + """
            primaryKey primaryKeyPosition logicalTypeOptions required unique partitioned partitionKeyPosition
            classification encryptedName transformSourceObjects transformLogic transformDescription examples
            criticalDataElement items map enum semanticType""")
            .withSettingsUnder("customProperties")
            .butNot(OPTIONS.keys(), "under logicalTypeOptions")
            .butNot(List.of("type"), "under the name logicalType")
            .butNot(List.of("fields"), "under the name properties")
            .butNot(List.of("config"), "under the name customProperties")
            .butNot(List.of("primary"), "under the name primaryKey")
            .butNot(List.of("references"), "under relationships, as `to`")
            .butNot(
                    List.of("nullable", "notNull", "optional"),
                    "under the name required, which is true for a column without NULLs")
            .butNot(List.of("validValues", "allowedValues"), "under the name enum");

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
    static final Vocabulary CUSTOM_PROPERTY = Vocabulary.of("id property value description");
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
