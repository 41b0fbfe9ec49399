/** An outbox in PostgreSQL, and its senders: webhooks, Slack, mail and GitHub. It knows no table. */
package dev.assay.notifications;
