package dev.assay.contracts.model;

import dev.assay.core.Labelled;

/** The well-known shapes of text that Assay checks. */
public enum StringFormat implements Labelled {
    UUID,
    EMAIL,
    URI,
    HOSTNAME,
    IPV4,
    IPV6;

    private static final String LABEL = "[A-Za-z0-9](?:[A-Za-z0-9-]{0,61}[A-Za-z0-9])?";
    private static final String OCTET = "(?:25[0-5]|2[0-4][0-9]|1[0-9]{2}|[1-9]?[0-9])";
    private static final String QUAD = OCTET + "(?:\\." + OCTET + "){3}";
    private static final String GROUP = "[0-9A-Fa-f]{1,4}";
    private static final String ATOM = "[^\\x00-\\x20\\x7F\"(),.:;<>@\\[\\\\\\]]+";
    private static final String MAIL_LABEL = "[\\pL\\pN](?:[\\pL\\pM\\pN-]*[\\pL\\pM\\pN])?";

    /** Anchored, in RE2's syntax. */
    public String pattern() {
        String body = switch (this) {
            case UUID -> "[0-9A-Fa-f]{8}(?:-[0-9A-Fa-f]{4}){3}-[0-9A-Fa-f]{12}";
            case EMAIL -> ATOM + "(?:\\." + ATOM + ")*@" + MAIL_LABEL + "(?:\\." + MAIL_LABEL + ")+";
            case URI -> "[A-Za-z][A-Za-z0-9+.-]*:(?:[A-Za-z0-9._~:/?#\\[\\]@!$&'()*+,;=-]|%[0-9A-Fa-f]{2})*";
            case HOSTNAME -> LABEL + "(?:\\." + LABEL + ")*\\.?";
            case IPV4 -> QUAD;
            case IPV6 -> ipv6();
        };
        return "^(?:" + body + ")$";
    }

    /** Eight groups, of which the last two may be an IPv4 address and one run may be left out. */
    private static String ipv6() {
        String lastTwo = "(?:" + GROUP + ":" + GROUP + "|" + QUAD + ")";
        StringBuilder forms = new StringBuilder("(?:" + GROUP + ":){6}" + lastTwo);
        for (int after = 0; after <= 7; after++) {
            String head = after == 7 ? "" : "(?:(?:" + GROUP + ":){0," + (6 - after) + "}" + GROUP + ")?";
            String tail = switch (after) {
                case 0 -> "";
                case 1 -> GROUP;
                default -> "(?:" + GROUP + ":){" + (after - 2) + "}" + lastTwo;
            };
            forms.append('|').append(head).append("::").append(tail);
        }
        return forms.toString();
    }
}
