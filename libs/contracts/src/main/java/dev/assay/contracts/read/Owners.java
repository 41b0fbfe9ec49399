package dev.assay.contracts.read;

import dev.assay.contracts.document.Node;
import dev.assay.contracts.document.Section;
import dev.assay.contracts.model.Channel;
import dev.assay.contracts.model.Channel.Scope;
import dev.assay.contracts.model.Owner;
import dev.assay.core.Labelled;
import dev.assay.core.Suggestions;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Gathers a contract's owner and channels from {@code team}, {@code support} and {@code info}. */
final class Owners {
    private static final Pattern ADDRESS = Pattern.compile("[\\w.+'-]+@[\\w.-]+");

    private final Set<Channel> channels = new LinkedHashSet<>();
    private final Set<String> namedChannels = new LinkedHashSet<>();

    private Owners() {}

    static Owner read(Section root) {
        Owners found = new Owners();
        Optional<String> team = found.team(root);
        for (Section support : root.sections("support")) {
            OdcsKeys.SUPPORT.check(support);
            found.channel(support, support.has("url") ? "url" : "channel", scope(support));
        }
        Section info = OdcsKeys.INFO.check(root.section("info"));
        Section contact = OdcsKeys.CONTACT.check(info.section("contact"));
        List.of("url", "email", "slack").forEach(key -> found.channel(contact, key, Scope.NOTIFICATIONS));
        if (!found.channels.isEmpty()
                && found.channels.stream().noneMatch(channel -> channel.scope().takesAlerts())) {
            root.warn(
                    "support",
                    "By their scopes, no channel hears of a blocked batch. Add one with `scope: notifications`.");
        }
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
        usernames.stream()
                .filter(ADDRESS.asMatchPredicate())
                .forEach(address -> channels.add(Channel.of("mailto:" + address)));
        return team.trimmed("name")
                .filter(name -> !listed)
                .or(() -> usernames.stream().findFirst());
    }

    /** ODCS allows any word. A slip of the pen must not send rejected values to a public channel. */
    private static Scope scope(Section support) {
        String word = support.trimmed("scope").orElse(Scope.NOTIFICATIONS.label());
        List<String> known = Stream.of(Scope.values()).map(Scope::label).toList();
        Scope scope = Suggestions.closest(word, known)
                .flatMap(meant -> Labelled.find(Scope.class, meant))
                .orElse(Scope.NOTIFICATIONS);
        if (!scope.label().equalsIgnoreCase(word)) {
            support.warn(
                    "scope",
                    word + " is not one of " + String.join(", ", known) + ", and is taken as " + scope.label() + ".");
        }
        return scope;
    }

    private void channel(Section section, String key, Scope scope) {
        section.trimmed(key).ifPresent(text -> {
            String written = section.scalars(key).get(0).template().strip();
            if (ADDRESS.matcher(text).matches()) {
                channels.add(new Channel("mailto:" + text, scope, "mailto:" + written));
            } else if (isDeliverable(text)) {
                channels.add(new Channel(text, scope, written));
            } else {
                namedChannels.add(written);
                section.warn(
                        key,
                        "Notifications cannot be sent to \"" + written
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
