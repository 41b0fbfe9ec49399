package dev.assay.contracts.export;

import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.contracts.model.Channel;
import dev.assay.contracts.model.Contract;
import dev.assay.contracts.model.Dataset;
import dev.assay.contracts.model.ForeignKey;
import dev.assay.contracts.model.Owner;
import dev.assay.contracts.model.ServiceLevel;
import dev.assay.contracts.model.SettingValues;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Writes a contract as ODCS, leaving out whatever is at its default. */
final class OdcsExport {
    private static final Pattern ONE_UNIT = Pattern.compile("P(?:T(?=[0-9]+H))?([0-9]+)([YDH])");

    private OdcsExport() {}

    static ObjectNode of(Contract contract) {
        List<ObjectNode> schema =
                contract.datasets().stream().map(OdcsExport::dataset).toList();

        ObjectNode root = Trees.object()
                .put("apiVersion", needsNewest(schema, contract.owner()) ? "v3.2.0" : "v3.1.0")
                .put("kind", "DataContract")
                .put("id", contract.id());
        Trees.putIfAny(root, "name", contract.wording().title());
        root.put("version", contract.version().toString())
                .put("status", contract.status().label());
        if (!contract.domain().equals(Contract.DEFAULT_DOMAIN)) {
            root.put("domain", contract.domain());
        }
        ObjectNode description = Trees.object();
        Trees.putIfAny(description, "purpose", contract.wording().description());
        Trees.putIfAny(description, "usage", contract.terms().usage());
        Trees.putIfAny(description, "limitations", contract.terms().limitations());
        Trees.setIfAny(root, "description", description);
        Trees.setIfAny(root, "tags", Trees.texts(contract.wording().tags()));
        owner(contract.owner(), root);
        root.set("schema", Trees.array(schema));
        Trees.setIfAny(
                root,
                "slaProperties",
                Trees.array(contract.serviceLevels().stream()
                        .map(OdcsExport::serviceLevel)
                        .toList()));
        OdcsParts.settings(SettingValues.of(contract), root);
        return root;
    }

    /** What needs nothing of 3.2 is written for the version that more tools read. */
    private static boolean needsNewest(List<ObjectNode> schema, Owner owner) {
        return owner.channels().stream().anyMatch(channel -> !channel.written().equals(channel.url()))
                || schema.stream()
                        .anyMatch(dataset -> dataset.findValues("deprecated").contains(BooleanNode.TRUE)
                                || dataset.findValuesAsText("logicalType").stream()
                                        .anyMatch(type -> type.equals("map") || type.equals("vector")));
    }

    private static ObjectNode support(Channel channel) {
        ObjectNode entry = Trees.object()
                .put("channel", channel.url().startsWith("mailto:") ? "email" : "web")
                .put("url", channel.written());
        return channel.scope() == Channel.Scope.NOTIFICATIONS
                ? entry
                : entry.put("scope", channel.scope().label());
    }

    private static void owner(Owner owner, ObjectNode root) {
        if (owner.name() != null) {
            root.putObject("team").put("name", owner.name());
        }
        Stream<ObjectNode> addressed = owner.channels().stream().map(OdcsExport::support);
        Stream<ObjectNode> named =
                owner.namedChannels().stream().map(name -> Trees.object().put("channel", name));
        Trees.setIfAny(
                root, "support", Trees.array(Stream.concat(addressed, named).toList()));
    }

    private static ObjectNode dataset(Dataset dataset) {
        ObjectNode object = Trees.object().put("name", dataset.name());
        OdcsParts.wording(dataset.wording(), "businessName", object);
        OdcsProperties properties = new OdcsProperties(dataset);
        object.set(
                "properties",
                Trees.array(dataset.columns().stream().map(properties::column).toList()));
        List<ObjectNode> composite = dataset.foreignKeys().stream()
                .filter(key -> key.columns().size() > 1)
                .map(key -> relationship(dataset, key))
                .toList();
        Trees.setIfAny(object, "relationships", Trees.array(composite));
        Trees.setIfAny(
                object,
                "quality",
                Trees.array(dataset.rules().stream().map(OdcsParts::rule).toList()));
        OdcsParts.settings(SettingValues.of(dataset), object);
        return object;
    }

    private static ObjectNode relationship(Dataset dataset, ForeignKey key) {
        ObjectNode relationship = Trees.object();
        relationship.set(
                "from",
                Trees.texts(key.columns().stream()
                        .map(column -> OdcsParts.reference(dataset.name() + "." + column))
                        .toList()));
        return relationship.set(
                "to",
                Trees.texts(key.targets().stream().map(OdcsParts::reference).toList()));
    }

    private static ObjectNode serviceLevel(ServiceLevel level) {
        ObjectNode property = Trees.object()
                .put("property", level.property().equals(ServiceLevel.FRESHNESS) ? "latency" : level.property());
        Matcher oneUnit = ONE_UNIT.matcher(level.value());
        if (oneUnit.matches()) {
            property.put("value", new BigDecimal(oneUnit.group(1)))
                    .put("unit", oneUnit.group(2).toLowerCase(Locale.ROOT));
        } else {
            property.put("value", level.value());
        }
        Trees.putIfAny(property, "element", level.element());
        return property;
    }
}
