package dev.assay.contracts.read;

import dev.assay.contracts.document.Node;
import dev.assay.contracts.document.Section;
import dev.assay.contracts.model.Owner;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Gathers a contract's owner and channels from {@code team}, {@code support} and {@code info}. */
final class Owners {
    private static final Pattern ADDRESS = Pattern.compile("[\\w.+'-]+@[\\w.-]+");

    private final Set<String> channels = new LinkedHashSet<>();
    private final Set<String> namedChannels = new LinkedHashSet<>();

    private Owners() {}

    static Owner read(Section root) {
        Owners found = new Owners();
        Optional<String> team = found.team(root);
        for (Section support : root.sections("support")) {
            OdcsKeys.SUPPORT.check(support);
            found.channel(support, support.has("url") ? "url" : "channel");
        }
        Section info = OdcsKeys.INFO.check(root.section("info"));
        Section contact = OdcsKeys.CONTACT.check(info.section("contact"));
        List.of("url", "email", "slack").forEach(key -> found.channel(contact, key));
        return new Owner(
                team.or(() -> info.trimmed("owner"))
                        .or(() -> contact.trimmed("name"))
                        .orElse(null),
                List.copyOf(found.channels),
                List.copyOf(found.namedChannels));
    }

    /** ODCS 3.0 lists the members directly; later versions put them under a named team. */
    private Optional<String> team(Section root) {
        Node written = root.node("team").orElse(null);
        if (written instanceof Node.Scalar) {
            return root.trimmed("team");
        }
        boolean listed = written instanceof Node.Sequence;
        Section team = listed ? root : OdcsKeys.TEAM.check(root.section("team"));
        List<Section> owners = team.sections(listed ? "team" : "members").stream()
                .map(OdcsKeys.MEMBER::check)
                .filter(member -> !member.has("dateOut"))
                .filter(member ->
                        member.text("role").orElse("").toLowerCase(Locale.ROOT).contains("owner"))
                .toList();
        List<String> usernames = owners.stream()
                .flatMap(member -> member.trimmed("username").stream())
                .toList();
        usernames.stream().filter(ADDRESS.asMatchPredicate()).forEach(address -> channels.add("mailto:" + address));
        return team.trimmed("name")
                .filter(name -> !listed)
                .or(() -> usernames.stream().findFirst());
    }

    private void channel(Section section, String key) {
        section.trimmed(key).ifPresent(text -> {
            if (ADDRESS.matcher(text).matches()) {
                channels.add("mailto:" + text);
            } else if (isDeliverable(text)) {
                channels.add(text);
            } else {
                namedChannels.add(text);
                section.warn(
                        key,
                        "Notifications cannot be sent to \"" + text
                                + "\". Give a webhook's https URL or an e-mail address.");
            }
        });
    }

    private static boolean isDeliverable(String text) {
        try {
            URI uri = new URI(text);
            return text.startsWith("mailto:")
                    ? text.contains("@")
                    : text.matches("https?://.*") && uri.getHost() != null;
        } catch (URISyntaxException e) {
            return false;
        }
    }
}
