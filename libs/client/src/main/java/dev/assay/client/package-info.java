/**
 * The one client of Assay's REST APIs, for the command line and the services alike; start at {@link
 * dev.assay.client.ApiClient}. Its methods are plain code, since proxies would slow the start of every command.
 */
package dev.assay.client;
