package dev.assay.contracts.model;

import dev.assay.core.Labelled;

/**
 * Somewhere to notify a contract's owner.
 *
 * @param url an http, https or mailto URI
 * @param written with its variables not filled in, since they may hold a secret; else the same as the URL
 */
public record Channel(String url, Scope scope, String written) {

    public static Channel of(String url) {
        return new Channel(url, Scope.NOTIFICATIONS, url);
    }

    public enum Scope implements Labelled {
        /** All that an owner hears. */
        NOTIFICATIONS,
        /** What has gone wrong, which may quote the data. */
        ISSUES,
        /** Changes to the contract, for whoever cares to listen. */
        ANNOUNCEMENTS,
        /** People talk there. */
        INTERACTIVE;

        public boolean takesAlerts() {
            return this == NOTIFICATIONS || this == ISSUES;
        }

        public boolean takesAnnouncements() {
            return this == NOTIFICATIONS || this == ANNOUNCEMENTS;
        }
    }
}
